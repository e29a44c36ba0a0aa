import { inSetting } from "../../../analysis/why/setting.ts";
import type { FindingDraft } from "../../../replay/finding.ts";
import type { Replay } from "../../../replay/replay.ts";
import type { RunFacts } from "../../../replay/runtime.ts";
import { hasEnded } from "../../../runs/run.ts";
import { openTasksOf } from "../../../runs/standing.ts";
import { code, say } from "../../../values/sentence.ts";
import { blockerFindings } from "./blockers.ts";
import { failureFindings } from "./failures.ts";
import { stallFindings } from "./stalls.ts";
import { subflowFindings } from "./subflows.ts";
import { sayDuring } from "./wording.ts";

function neverResumed({ record: { run } }: Replay): FindingDraft {
  const what = run.awaitsResume === "fork" ? "fork" : "run since its rewind";
  const text = say`Nobody has resumed this ${what}, though its status says ${run.status}.`;
  return { kind: "not-resumed", text, remedies: [{ do: "resume" }] };
}

function cancelled(replay: Replay): FindingDraft {
  const tasks = openTasksOf(replay.record.run.standing, "cancelled");
  return {
    kind: "ended",
    text: inSetting(replay, say`the run was cancelled${sayDuring(tasks)}.`),
    task: tasks[0]?.nodeId,
  };
}

/** A machine says for itself how it ended. */
function endedWithoutMachine({ record: { run }, timelines }: Replay): FindingDraft[] {
  if (timelines.size > 0 || run.status === "failed") return [];
  return [
    { kind: "ended", text: [run.status === "continued" ? "The run continued as a new one." : "The run finished."] },
  ];
}

function edited({ record: { run } }: Replay, { edit }: RunFacts): FindingDraft[] {
  if (!edit) return [];
  const fact = say`The code of ${code(run.workflow ?? "")} was edited since the run last started, so a plain resume fails`;
  return [{ kind: "workflow-changed", text: say`${fact}. The edit ${edit}.` }];
}

/** What Smithers' record says of the run. None of it needs a machine, or a workflow that loads. */
export function smithersFindings(replay: Replay, facts: RunFacts): FindingDraft[] {
  const { run } = replay.record;
  if (!run.hasFrames) return [];
  if (run.awaitsResume) return [neverResumed(replay), ...edited(replay, facts)];
  if (run.status === "cancelled") {
    // A machine without a standing to go by says so itself.
    return run.standing || replay.timelines.size === 0 ? [cancelled(replay)] : [];
  }

  const inSubflows = subflowFindings(replay, facts);
  // A task whose subflow has a cause to show is left to that.
  const tasks = run.standing?.tasks.filter(({ nodeId }) => !inSubflows.some(({ task }) => task === nodeId)) ?? [];
  const failures = failureFindings(replay, tasks);
  const troubles = inSubflows.filter(({ kind }) => kind !== "waiting");
  if (hasEnded(run)) return [...failures, ...troubles, ...endedWithoutMachine(replay)];

  const stalls = stallFindings(replay, tasks);
  const isOrphaned = stalls.some(({ kind }) => kind === "orphaned");
  const blockers = blockerFindings(
    replay,
    tasks,
    inSubflows.filter(({ kind }) => kind === "waiting"),
  );
  return [...failures, ...stalls, ...(isOrphaned ? [] : troubles), ...blockers, ...edited(replay, facts)];
}
