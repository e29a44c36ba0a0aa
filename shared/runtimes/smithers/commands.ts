import type { Recipe, RecipeChange, RunCommands } from "../../replay/runtime.ts";
import type { NewRow } from "../../runs/row.ts";
import type { Frame, Run } from "../../runs/run.ts";
import { shellWord } from "../../values/shell-word.ts";

/** Stands for the id that `smithers fork` prints. */
const FORK_ID = "FORK_ID";

function smithers(...words: string[]): string {
  return ["smithers", ...words.map(shellWord)].join(" ");
}

function workflowPath({ workflow }: Run): string {
  return workflow ?? "WORKFLOW";
}

function resumeCommand(run: Run, id: string, force: boolean): string {
  return smithers("up", workflowPath(run), "--run-id", id, "--resume", "true", ...(force ? ["--force"] : []));
}

function deliverCommand(id: string, row: NewRow, approval: boolean): string | undefined {
  if (row.kind === "signal") {
    const correlation = row.correlationId === null ? [] : ["--correlation", row.correlationId];
    return smithers("signal", id, row.signalName, "--data", JSON.stringify(row.payload ?? null), ...correlation);
  }
  if (!approval) return undefined;
  const denies = (row.payload as { approved?: unknown } | null)?.approved === false;
  const iteration = row.iteration > 0 ? ["--iteration", String(row.iteration)] : [];
  return smithers(denies ? "deny" : "approve", id, "--node", row.nodeId, ...iteration);
}

function recipes(run: Run, frames: Frame[], seq: number, change?: RecipeChange): Recipe[] {
  // Smithers can go back only to a frame, so this is the last one that holds no later row.
  const frame = frames.findLast(({ horizon }) => horizon !== null && horizon <= seq);
  if (!frame) return [];
  const frameNo = String(frame.frameNo);
  const where = frame.horizon === seq ? `frame ${frameNo}` : `frame ${frameNo}, the nearest before this row`;
  const fork = (...more: string[]): string =>
    smithers("fork", workflowPath(run), "--run-id", run.id, "--frame", frameNo, ...more);
  const rewindThen = (...lines: string[]): Recipe => ({
    title: `Rewind to ${where}. This deletes the later rows`,
    lines: [smithers("rewind", run.id, frameNo, "--yes"), ...lines],
  });
  if (!change) return [{ title: `Fork at ${where}`, lines: [fork()] }, rewindThen()];

  const { edit, approval, nodeId } = change;
  const title = `Fork at ${where}. Put the id that it prints for ${FORK_ID}`;
  const resumeFork = resumeCommand(run, FORK_ID, false);
  if (edit.op === "input") return [{ title, lines: [fork("--input", JSON.stringify(edit.input)), resumeFork] }];
  if (edit.op === "drop" && nodeId) return [{ title, lines: [fork("--reset-node", nodeId), resumeFork] }];
  if (edit.op !== "insert") return [];
  const deliverToFork = deliverCommand(FORK_ID, edit.row, approval);
  if (!deliverToFork) return [];
  // A fork asks for an approval only once it is resumed, and a rewound gate repeats its old answer without asking.
  if (approval) return [{ title, lines: [fork(), resumeFork, deliverToFork, resumeFork] }];
  const deliverToRun = deliverCommand(run.id, edit.row, false) as string;
  return [
    { title, lines: [fork(), deliverToFork, resumeFork] },
    rewindThen(deliverToRun, resumeCommand(run, run.id, true)),
  ];
}

export const COMMANDS: RunCommands = {
  resume: (run) => resumeCommand(run, run.id, run.awaitsResume === "rewind"),
  deliver: (run, row, approval) => deliverCommand(run.id, row, approval),
  recipes,
};
