import { isUnderWay, isWait, NO_TOKENS, type Task, type TaskAttempt, type TaskState } from "../../runs/task.ts";

/** A moment of a run, just after one of its rows. After the last row there is none, as everything counts. */
export interface Cutoff {
  seq: number;
  time: number;
}

type MaybePlaced = Task & { seq?: number | null };

/** The row that the task wrote, where that is known. */
export function seqOf({ seq }: MaybePlaced): number | null {
  return seq ?? null;
}

export function isWritten(task: MaybePlaced, cutoff: Cutoff): boolean {
  const seq = seqOf(task);
  return seq !== null && seq <= cutoff.seq;
}

function stateUnderWay({ kind }: Task): TaskState {
  if (!isWait(kind)) return "in-progress";
  return kind === "timer" ? "waiting-timer" : "waiting-event";
}

/**
 * The task as it stood then: a later attempt is left out, and one that was under way has used nothing yet. Where
 * times and rows disagree, as after a task was run again, the rows decide.
 */
export function taskAsOf<Given extends MaybePlaced>(task: Given, cutoff: Cutoff | null): Given {
  if (!cutoff || isWritten(task, cutoff)) return task;
  const { time } = cutoff;
  const attempts = task.attempts
    .filter(({ startedAt }) => startedAt < time)
    .map((attempt): TaskAttempt => {
      const writesLaterRow = seqOf(task) !== null && attempt === task.attempts.at(-1);
      const hasEnded = !isUnderWay(attempt.state);
      if (hasEnded && attempt.until <= time && !writesLaterRow) return attempt;
      const until = Math.min(attempt.until, time);
      return { ...attempt, state: stateUnderWay(task), finishedAt: null, until, error: null, tokens: NO_TOKENS };
    });
  let decision = task.decision && task.decision.askedAt < time ? task.decision : null;
  if (decision && decision.until > time) decision = { ...decision, until: time, approved: null, by: null };
  const subflow = task.subflow && { ...task.subflow, tasks: task.subflow.tasks.map((each) => taskAsOf(each, cutoff)) };

  const isRetrying = attempts.length < task.attempts.length && attempts.at(-1)?.state === "failed";
  let state = isRetrying ? "in-progress" : attempts.at(-1)?.state;
  state ??= decision ? "waiting-approval" : "pending";
  return { ...task, state: task.state === "skipped" ? task.state : state, attempts, decision, subflow };
}

/** Whether it was past `pending` then, and not skipped. It is cheap enough to ask of every task of a long run. */
export function hasBegunAsOf(task: MaybePlaced, cutoff: Cutoff | null): boolean {
  if (task.state === "skipped") return false;
  if (!cutoff || isWritten(task, cutoff)) return task.state !== "pending";
  const wasAsked = task.decision !== null && task.decision.askedAt < cutoff.time;
  return wasAsked || task.attempts.some(({ startedAt }) => startedAt < cutoff.time);
}
