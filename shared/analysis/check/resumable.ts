import type { Replay } from "../../replay/replay.ts";
import { type CodeDrift, hasEnded } from "../../runs/run.ts";
import type { RunReader } from "../../runs/run-reader.ts";
import type { CheckResult } from "./check-result.ts";
import { isEdit } from "./drift.ts";

type Resumption = Pick<CheckResult, "resumable" | "resumeRefusal">;

const refused = (resumeRefusal: string): Resumption => ({ resumable: false, resumeRefusal });

/** Whether the engine would take the run up with no flag. A run whose record alone was copied here is judged where it lives. */
export async function resumptionOf(replay: Replay, reader: RunReader, drift: CodeDrift): Promise<Resumption> {
  const { run } = replay.record;
  if (hasEnded(run) && run.status !== "failed") return {};
  const site = await reader.site(run.id);
  if (!site) return {};
  if (replay.problem?.code === "WORKFLOW_MISSING") return refused("its workflow is missing");
  if (isEdit(drift)) return refused("the code was edited since it last started");
  if (site.move && site.move.kind !== "elsewhere") return refused("the project has moved since it started");
  const owner = run.standing?.owner;
  if (run.status === "running" && owner && owner.state !== "gone") return refused("a process is running it");
  return drift === "same" ? { resumable: true } : {};
}
