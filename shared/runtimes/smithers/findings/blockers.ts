import { inSetting, sayLastStates, sayWaitingFor } from "../../../analysis/why/setting.ts";
import type { FindingDraft } from "../../../replay/finding.ts";
import type { Replay } from "../../../replay/replay.ts";
import type { OpenTask } from "../../../runs/standing.ts";
import { clockTime, shortClockTime } from "../../../values/clock-time.ts";
import { code, listOf, say, taskLink } from "../../../values/sentence.ts";
import { sourcesOfSignal } from "../mounted.ts";
import { sayApproval, sayQuestion } from "./wording.ts";

/** One thing that the run waits for. Its `text` follows "Waiting for". */
type Blocker = Omit<FindingDraft, "kind">;

function blockerOf(task: OpenTask): Blocker | undefined {
  const { nodeId } = task;
  const link = taskLink(nodeId, task.iteration);
  switch (task.kind) {
    case "approval": {
      if (task.decision) return undefined;
      const choice = task.options.length > 0 ? say`a choice of ${listOf(task.options, "or")} in ` : [];
      const remedies = (["approve", "deny"] as const).map((verb) => ({ do: verb, nodeId }));
      return {
        text: say`${choice}${sayApproval(task)}`,
        caption: task.title ?? nodeId,
        waitsForPerson: true,
        remedies,
      };
    }
    case "question": {
      if (task.answer !== null) return undefined;
      const text = say`a person's answer to ${sayQuestion(task)}`;
      return { text, caption: task.prompt, waitsForPerson: true, remedies: [{ do: "answer", nodeId }] };
    }
    case "timer": {
      const { at } = task.deadline;
      return { text: say`the timer ${link}, until ${clockTime(at)}`, caption: `until ${shortClockTime(at)}`, atMs: at };
    }
    case "signal": {
      const { signalName, correlationId, deadline } = task;
      const correlated = correlationId === null ? [] : say` for ${code(correlationId)}`;
      const until = deadline ? `, until ${clockTime(deadline.at)}` : "";
      return {
        text: say`the signal ${code(signalName)}${correlated} (${link}${until})`,
        caption: `waits for ${signalName}`,
        atMs: deadline?.at,
        remedies: [{ do: "signal", signalName, correlationId }],
      };
    }
    case "running": {
      const attempt = task.attempt > 1 ? ` its attempt ${task.attempt}` : "";
      return { text: say`the task ${link}, which is running${attempt}`, caption: `running ${nodeId}` };
    }
    case "failed":
      if (!task.hasAttemptsLeft) return undefined;
      return { text: say`another attempt of ${link}, whose last one failed`, caption: `retrying ${nodeId}` };
    default:
      return undefined;
  }
}

/** Smithers refuses to resume a run whose process exists, so there is nothing to suggest. */
function heldBySilentProcess(replay: Replay, pid: number | null, lastSeenAt: number | null): FindingDraft {
  const since = lastSeenAt === null ? "" : ` since ${clockTime(lastSeenAt)}`;
  const clause = say`process ${String(pid)} holds the run but has given no heartbeat${since}, so it is busy or suspended.`;
  return { kind: "waiting", text: inSetting(replay, clause), caption: "no heartbeat" };
}

/** A machine that reads those signals says more: which event each gives, and which others it would take. */
function machineSaysMore(replay: Replay, tasks: OpenTask[]): boolean {
  const isRead = (name: string): boolean => sourcesOfSignal(replay, name).length > 0;
  return sayLastStates(replay).length > 0 && tasks.every((task) => task.kind === "signal" && isRead(task.signalName));
}

/** The one `waiting` finding, from the run's own tasks and from what its subflows wait for. A person comes first. */
export function blockerFindings(replay: Replay, tasks: OpenTask[], inSubflows: Blocker[]): FindingDraft[] {
  const { standing, status } = replay.record.run;
  if (!standing) return [];
  const { owner } = standing;
  if (owner?.state === "silent") return [heldBySilentProcess(replay, owner.pid, owner.lastSeenAt)];

  const blocking = tasks.filter((task) => task.isMounted && blockerOf(task));
  if (inSubflows.length === 0 && machineSaysMore(replay, blocking)) return [];
  const blockers = [...blocking.map((task) => ({ ...(blockerOf(task) as Blocker), task: task.nodeId })), ...inSubflows];
  blockers.sort((a, b) => Number(b.waitsForPerson ?? false) - Number(a.waitsForPerson ?? false));
  if (blockers.length === 0) {
    const text = owner ? "The run is between two tasks." : `The status says ${status}, but no task is waiting.`;
    return [{ kind: "waiting", text: [text] }];
  }
  const all = listOf(blockers.map(({ text }) => text));
  return [
    {
      ...blockers[0],
      kind: "waiting",
      text: say`${sayWaitingFor(replay, all)}.`,
      remedies: blockers.flatMap(({ remedies = [] }) => remedies),
      suggestions: inSubflows.length > 0 ? inSubflows.flatMap(({ suggestions = [] }) => suggestions) : undefined,
    },
  ];
}
