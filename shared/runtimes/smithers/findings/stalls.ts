import { inSetting } from "../../../analysis/why/setting.ts";
import { FATE_NUMBERS } from "../../../replay/fate.ts";
import type { FindingDraft } from "../../../replay/finding.ts";
import type { Replay } from "../../../replay/replay.ts";
import type { Row, SignalRow } from "../../../runs/row.ts";
import { type OpenTask, type OpenTaskOf, type Owner, openTasksOf } from "../../../runs/standing.ts";
import { clockTime, shortClockTime } from "../../../values/clock-time.ts";
import { code, rowLink, type Sentence, say, taskLink } from "../../../values/sentence.ts";
import { sayApproval, sayDuring, sayQuestion } from "./wording.ts";

// A parked run has no process, so nothing notices a signal, a decision or the time until someone resumes it.

type StallFacts = Pick<FindingDraft, "kind" | "caption" | "task" | "seq" | "atMs">;

function stall(replay: Replay, clause: Sentence, facts: StallFacts): FindingDraft {
  return { ...facts, text: inSetting(replay, clause), stalls: true, remedies: [{ do: "resume" }] };
}

function orphaned(replay: Replay, { lastSeenAt }: Owner & { state: "gone" | "silent" }): FindingDraft {
  const running = openTasksOf(replay.record.run.standing, "running");
  const when = lastSeenAt === null ? "" : `, after a last heartbeat at ${clockTime(lastSeenAt)}`;
  const clause = say`nothing is running this run, though its status says running: its process died${sayDuring(running)}${when}.`;
  return stall(replay, clause, { kind: "orphaned", task: running[0]?.nodeId });
}

function outOfQuota(replay: Replay, { nodeId, iteration, deadline, error }: OpenTaskOf<"quota">): FindingDraft {
  const facts = { kind: "out-of-quota", task: nodeId, atMs: deadline?.at } as const;
  const ending: Sentence = error === null ? ["."] : say`: ${error}`;
  const task = say`the task ${taskLink(nodeId, iteration)}`;
  if (!deadline) return stall(replay, say`${task} waits for its provider's quota, with no time given${ending}`, facts);
  const until = clockTime(deadline.at);
  if (deadline.hasPassed) {
    const clause = say`${task} had to wait for its provider's quota until ${until}, and now needs only a resume.`;
    return stall(replay, clause, { ...facts, caption: "quota is back" });
  }
  const caption = `out of quota until ${shortClockTime(deadline.at)}`;
  return stall(replay, say`${task} waits for its provider's quota until ${until}${ending}`, { ...facts, caption });
}

function overdue(replay: Replay, task: OpenTaskOf<"timer" | "signal">, at: number): FindingDraft {
  const link = taskLink(task.nodeId, task.iteration);
  const isTimer = task.kind === "timer";
  const what = isTimer ? say`the timer ${link} was due` : say`the wait ${link} for ${code(task.signalName)} timed out`;
  const caption = isTimer ? "timer overdue" : "timeout overdue";
  const facts = { kind: "overdue", caption, task: task.nodeId, atMs: at } as const;
  return stall(replay, say`${what} at ${clockTime(at)}, and only a resume will notice.`, facts);
}

function notResumed(replay: Replay, what: Sentence, facts: Pick<StallFacts, "task" | "seq">): FindingDraft {
  return stall(replay, say`${what}, and the run needs only a resume.`, { kind: "not-resumed", ...facts });
}

function signalStored(replay: Replay, { signalName, seq }: Pick<SignalRow, "signalName" | "seq">): FindingDraft {
  // The machine's state is already the one after the signal, so it is no setting for its arrival.
  const text = say`The signal ${code(signalName)} is stored at ${rowLink(seq)}, and the run needs only a resume to act on it.`;
  return { ...stall(replay, [], { kind: "not-resumed", seq }), text };
}

/** The first signal since the last frame that changed a machine, or the tasks. */
function unseenSignal(replay: Replay): SignalRow | undefined {
  const { rows, timelines, record } = replay;
  const renderedAt = record.run.standing?.renderedAt ?? Number.POSITIVE_INFINITY;
  const isSeen = (row: Row): boolean => row.kind === "output" || (row.at ?? 0) <= renderedAt;
  const idsAt = (position: number): string => JSON.stringify(replay.renderAt(position)?.tasks.map(({ id }) => id));
  const first = rows.findLastIndex(isSeen) + 1;
  for (let index = first; index < rows.length; index++) {
    const hadEffect = [...timelines.values()].some((timeline) => timeline.fateAt(index + 1) <= FATE_NUMBERS.updated);
    if (hadEffect) return rows[index] as SignalRow;
  }
  const changesTasks = first < rows.length && idsAt(first) !== idsAt(rows.length);
  return changesTasks ? (rows[first] as SignalRow) : undefined;
}

function stallOfTask(replay: Replay, task: OpenTask, hasUnseenSignal: boolean): FindingDraft | undefined {
  const facts = { task: task.nodeId };
  switch (task.kind) {
    case "quota":
      return outOfQuota(replay, task);
    case "approval": {
      if (!task.decision) return undefined;
      const { approved, by } = task.decision;
      const decided = `${approved ? "granted" : "denied"}${by ? ` by ${by}` : ""}`;
      return notResumed(replay, say`${sayApproval(task)} was ${decided}`, facts);
    }
    case "question":
      return task.answer === null ? undefined : notResumed(replay, say`${sayQuestion(task)} has its answer`, facts);
    case "signal":
      // The signal may take the run away from this wait.
      if (hasUnseenSignal) return undefined;
      if (task.heard !== null) return signalStored(replay, { signalName: task.signalName, seq: task.heard });
      return task.deadline?.hasPassed ? overdue(replay, task, task.deadline.at) : undefined;
    case "timer":
      return task.deadline.hasPassed && !hasUnseenSignal ? overdue(replay, task, task.deadline.at) : undefined;
    default:
      return undefined;
  }
}

/** Why a run that has not ended would stay as it is for ever, although nothing more has to come from outside. */
export function stallFindings(replay: Replay, tasks: OpenTask[]): FindingDraft[] {
  const { status, standing } = replay.record.run;
  const owner = standing?.owner;
  if (owner?.state === "gone") return [orphaned(replay, owner)];
  if (owner || !standing) return [];
  if (status === "paused") return [notResumed(replay, say`someone paused it`, {})];

  const signal = unseenSignal(replay);
  const ofTasks = tasks.filter(({ isMounted }) => isMounted).map((task) => stallOfTask(replay, task, Boolean(signal)));
  const stalls = [signal && signalStored(replay, signal), ...ofTasks].filter((found) => found !== undefined);
  // One resume serves them all.
  return stalls.filter(({ kind }, index) => stalls.findIndex((other) => other.kind === kind) === index);
}
