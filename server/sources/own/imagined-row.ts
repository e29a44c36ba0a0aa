import type { StoredRow } from "../../../shared/runs/row.ts";
import { FoldbackError } from "../../../shared/values/error.ts";
import type { StoredRun } from "./stored-run.ts";

/**
 * A row that is added to a recording by hand. No actor took it, so it has no record, and the recording is marked to
 * have its receiver's states worked out from today's code from here on, as a what-if's are.
 */
export function asImagined(stored: StoredRun, row: StoredRow): StoredRow {
  const { id, status, machine } = stored.run;
  if (row.kind !== "signal") {
    throw new FoldbackError(
      "ROW_INVALID",
      `Run ${id} is a recording, and holds only events. Use another run for outputs.`,
    );
  }
  if (status === "running") {
    throw new FoldbackError(
      "ROW_INVALID",
      `Run ${id} is being recorded. Send the event to its actor, or signal a fork.`,
    );
  }
  const actor = row.actor ?? (machine as string);
  const recording = stored.recording.read();
  if (!Object.hasOwn(recording.replayed ?? {}, actor)) {
    stored.putRecording({ ...recording, closing: [], replayed: { ...recording.replayed, [actor]: row.seq } });
    if (stored.run.origin !== "what-if") stored.setStatus("open");
    stored.countChange({ isRewrite: true });
  }
  return { ...row, actor, hypothetical: true };
}
