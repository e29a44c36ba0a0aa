import { inSetting } from "../../../analysis/why/setting.ts";
import type { FindingDraft } from "../../../replay/finding.ts";
import type { TaskHandling } from "../../../replay/render.ts";
import type { Replay } from "../../../replay/replay.ts";
import { hasEnded } from "../../../runs/run.ts";
import type { OpenTask, OpenTaskOf } from "../../../runs/standing.ts";
import { capitalised, type Sentence, say } from "../../../values/sentence.ts";
import { mountedTask } from "../mounted.ts";
import { sayApproval, sayTask } from "./wording.ts";

const MOST_FAILURES = 10;

function sayAttempts(count: number): string {
  if (count <= 1) return "";
  return count === 2 ? " both its attempts" : ` all ${count} of its attempts`;
}

function handlingOf(replay: Replay, { nodeId }: OpenTask): TaskHandling | undefined {
  return mountedTask(replay, nodeId)?.handling;
}

/** The task's failure did not stop the run, though something else may have since. */
function runWentOn(replay: Replay, task: OpenTaskOf<"failed">): boolean {
  if (task.endedRun) return false;
  if (replay.record.run.status !== "failed" || !task.isMounted) return true;
  const handling = handlingOf(replay, task);
  return handling?.mayFail === true || (handling?.recovery === "caught" && task.endedRun === false);
}

/** Something other than this failure holds the run, or ended it. */
export function isFailureAside(replay: Replay, task: OpenTaskOf<"failed">): boolean {
  const { run } = replay.record;
  if (run.status !== "failed") return !hasEnded(run);
  return task.endedRun === false || runWentOn(replay, task);
}

function taskFailed(replay: Replay, task: OpenTaskOf<"failed">): FindingDraft {
  const { run } = replay.record;
  const wentOn = runWentOn(replay, task);
  const isHandled = wentOn && handlingOf(replay, task)?.recovery === "caught";
  const endedWithoutIt = hasEnded(run) && run.status !== "failed" && task.isMounted;
  let sequel = wentOn ? `, and the run ${endedWithoutIt ? run.status : "went on"} without it` : "";
  if (isHandled) sequel = ", and its catch took over";
  // A retry resumes the run, which would only fail again for its real cause.
  const failedOtherwise = run.status === "failed" && wentOn;
  const isWorthRetrying = task.isMounted && !isHandled && !failedOtherwise;
  const ending: Sentence = task.error === null ? ["."] : say`: ${task.error}`;
  const clause = say`the task ${sayTask(task, `failed${sayAttempts(task.attempts)}`)}${sequel}${ending}`;
  return {
    kind: "task-failed",
    // The machine has moved on from a task that is no longer mounted.
    text: task.isMounted ? inSetting(replay, clause) : capitalised(clause),
    caption: `task failed · ${task.nodeId}`,
    task: task.nodeId,
    isAside: isFailureAside(replay, task),
    isHandled: isHandled || undefined,
    remedies: isWorthRetrying ? [{ do: "retry", nodeId: task.nodeId }] : [],
  };
}

function denied(replay: Replay, task: OpenTaskOf<"approval">): FindingDraft {
  const { by, note } = task.decision ?? {};
  const ending: Sentence = note ? say`: ${note}` : ["."];
  const clause = say`${sayApproval(task)} was denied${by ? ` by ${by}` : ""}, which ended the run${ending}`;
  return {
    kind: "denied",
    text: inSetting(replay, clause),
    caption: `denied · ${task.title ?? task.nodeId}`,
    task: task.nodeId,
    remedies: [{ do: "ask-again", nodeId: task.nodeId }],
  };
}

/** The tasks that have no attempts left, the latest first, and a denial that ended the run. */
export function failureFindings(replay: Replay, tasks: OpenTask[]): FindingDraft[] {
  const findings = tasks.toReversed().flatMap((task) => {
    if (task.kind === "failed") return task.hasAttemptsLeft ? [] : [taskFailed(replay, task)];
    const isDenied = task.kind === "approval" && task.decision?.approved === false;
    return isDenied && task.isMounted && hasEnded(replay.record.run) ? [denied(replay, task)] : [];
  });
  return findings.slice(0, MOST_FAILURES);
}
