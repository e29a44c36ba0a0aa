import type { Deadline, NodeKey, TaskStanding } from "../../../../shared/runs/standing.ts";
import type { Container } from "../../../../shared/values/entries.ts";
import { objectOf, parseOrNull, recordedError, textOf } from "../recorded-json.ts";
import type { Alarm } from "./alarm.ts";
import { type ApprovalNote, type AttemptNote, noteKey, type TaskNotes, type WaitNote } from "./task-notes.ts";

/** Every run's standing travels with the list of runs. The Tasks view has these texts whole. */
const LONGEST_TEXT = 400;

export interface OpenNode extends NodeKey {
  runId: string;
  state: string;
}

/** What a task's standing depends on in its run. */
export interface RunState {
  status: string;
  errorJson: string | null;
}

/** On one line. It is cut between words, as a part of a secret would no longer be recognised. */
function shortened(whole: string): string {
  const text = whole.trim().replace(/\s*\n\s*/g, " ");
  if (text.length <= LONGEST_TEXT) return text;
  return `${text.slice(0, LONGEST_TEXT).replace(/\S*$/, "")}…`;
}

function errorOf(attempt: AttemptNote | undefined): string | null {
  const error = recordedError(attempt?.errorJson ?? null);
  return error && shortened(error.message);
}

function deadlineAt(at: unknown, alarm: Alarm): Deadline | null {
  return typeof at === "number" ? { at, hasPassed: alarm.hasPassed(at) } : null;
}

function objectsOf(list: unknown): Container[] {
  return Array.isArray(list) ? list.map(objectOf) : [];
}

function approvalStanding({ status, by, note, request }: ApprovalNote): TaskStanding {
  const title = textOf(request.title);
  const isChoice = request.mode === "select" || request.mode === "rank";
  return {
    kind: "approval",
    title: title && shortened(title),
    options: isChoice ? objectsOf(request.options).map(({ label, key }) => String(label ?? key)) : [],
    decision: status === "requested" ? null : { approved: status === "approved", by, note },
  };
}

function endedRun({ nodeId, iteration }: NodeKey, { status, errorJson }: RunState): boolean | null {
  const key = textOf(objectOf(objectOf(parseOrNull(errorJson)).details).key);
  return status === "failed" && key !== null ? key === `${nodeId}::${iteration}` : null;
}

/** Smithers counts neither an attempt that hit a quota, nor those before a `retry-task`, which are `cancelled`. */
function failedStanding(node: NodeKey, attempts: AttemptNote[], run: RunState): TaskStanding {
  const isQuota = ({ errorJson }: AttemptNote): boolean =>
    objectOf(objectOf(parseOrNull(errorJson)).details).failureQuota === true;
  const failures = attempts.filter((attempt) => attempt.state === "failed" && !isQuota(attempt));
  const { retries, failureRetryable } = objectOf(parseOrNull(attempts.at(-1)?.metaJson ?? null));
  // No limit is stored as null.
  const isWithinBudget = retries === null || (typeof retries === "number" && failures.length <= retries);
  const isCause = endedRun(node, run);
  // A run may park, or fail for another task, between two attempts. The next one then comes with the resume.
  const mayGoOn = run.status !== "failed" || isCause === false;
  return {
    kind: "failed",
    attempts: failures.length,
    hasAttemptsLeft: mayGoOn && isWithinBudget && failureRetryable !== false,
    endedRun: isCause,
    error: errorOf(attempts.at(-1)),
  };
}

function quotaStanding(
  node: OpenNode,
  run: RunState,
  last: AttemptNote | undefined,
  alarm: Alarm,
): TaskStanding | null {
  if (run.status !== "waiting-quota") return null;
  const { blocked, resetAtMs } = objectOf(parseOrNull(run.errorJson));
  const block = objectsOf(blocked).find(({ nodeId }) => nodeId === node.nodeId);
  if (!block && node.state !== "waiting-quota") return null;
  return { kind: "quota", deadline: deadlineAt(block?.resetAtMs ?? resetAtMs, alarm), error: errorOf(last) };
}

function waitStanding(node: OpenNode, waits: WaitNote[], alarm: Alarm): TaskStanding | null {
  const wait = waits.findLast(({ nodeId, iteration }) => nodeId === node.nodeId && iteration === node.iteration);
  if (!wait) return null;
  const firesAt = deadlineAt(objectOf(wait.meta.timer).firesAtMs, alarm);
  if (firesAt) return { kind: "timer", deadline: firesAt };

  const { signalName, correlationId, timeoutMs, onTimeout, resolvedSignalSeq } = objectOf(wait.meta.waitForEvent);
  if (typeof signalName !== "string") return null;
  let takenUpTo = -1;
  for (const other of waits.map(({ meta }) => objectOf(meta.waitForEvent))) {
    const isAlike = other.signalName === signalName && other.correlationId === correlationId;
    const seq = other.resolvedSignalSeq;
    if (isAlike && typeof seq === "number") takenUpTo = Math.max(takenUpTo, seq);
  }
  return {
    kind: "signal",
    signalName,
    correlationId: textOf(correlationId),
    deadline: typeof timeoutMs === "number" ? deadlineAt(wait.startedAt + timeoutMs, alarm) : null,
    onTimeout: textOf(onTimeout) ?? "fail",
    heard: typeof resolvedSignalSeq === "number" ? resolvedSignalSeq : null,
    takenUpTo,
  };
}

/** A node's own state misleads: a denial makes it `failed` at once, and so does a quota. */
export function taskStanding(node: OpenNode, run: RunState, notes: TaskNotes, alarm: Alarm): TaskStanding {
  const { runId, nodeId, iteration, state } = node;
  if (state === "cancelled" || state === "skipped") return { kind: state };
  const key = noteKey(runId, nodeId, iteration);
  const attempts = notes.attempts.get(key) ?? [];
  const last = attempts.at(-1);
  if (state === "in-progress") return { kind: "running", attempt: last?.attempt ?? 1 };

  const question = notes.questions.get(key);
  if (question?.status === "pending" || (question?.status === "answered" && state !== "failed")) {
    return { kind: "question", prompt: shortened(question.prompt), answer: question.answer };
  }
  const approval = notes.approvals.get(key);
  const hasFailedSinceApproval = approval?.status === "approved" && state === "failed";
  if (approval && !hasFailedSinceApproval) return approvalStanding(approval);

  const quota = quotaStanding(node, run, last, alarm);
  if (quota) return quota;
  if (state === "failed") return failedStanding(node, attempts, run);
  const wait = state.startsWith("waiting-") ? waitStanding(node, notes.waits.get(runId) ?? [], alarm) : null;
  return wait ?? { kind: "pending" };
}
