import { inSetting } from "../../../analysis/why/setting.ts";
import type { Finding, FindingDraft, FindingKind } from "../../../replay/finding.ts";
import type { Replay } from "../../../replay/replay.ts";
import type { RunFacts } from "../../../replay/runtime.ts";
import type { OpenTask } from "../../../runs/standing.ts";
import { asClause, say, taskLink, withoutFullStop } from "../../../values/sentence.ts";
import { isFailureAside } from "./failures.ts";

/** The kinds that explain a subflow's failure, and those that hold its parent up with it. */
const FAILURES: FindingKind[] = ["denied", "task-failed", "run-failed"];
const STALLS: FindingKind[] = ["orphaned", "out-of-quota", "overdue", "not-resumed"];

function causeIn(findings: Finding[], task: OpenTask): Finding | undefined {
  if (task.kind === "failed" && task.hasAttemptsLeft) return undefined;
  const kinds = task.kind === "failed" ? FAILURES : [...STALLS, "waiting"];
  return findings.find(({ kind }) => kinds.includes(kind));
}

/** Each subflow's own cause, as its parent's. The `text` of a `waiting` one follows "Waiting for". */
export function subflowFindings(replay: Replay, { subflows }: RunFacts): FindingDraft[] {
  const { run } = replay.record;
  return (run.standing?.tasks ?? []).flatMap((task): FindingDraft[] => {
    const cause = task.subflow && causeIn(subflows.get(task.subflow.runId) ?? [], task);
    if (!cause) return [];
    const { kind, caption, atMs, waitsForPerson, suggestions, caveat } = cause;
    const subflow = cause.subflow ?? task.subflow?.runId;
    const facts = { kind, caption, atMs, waitsForPerson, suggestions, caveat, subflow, task: task.nodeId };
    const name = say`the subflow ${taskLink(task.nodeId, task.iteration)}`;
    const clause = asClause(cause.text);
    if (kind === "waiting") {
      const namesBlocker = cause.task !== undefined || cause.awaits !== undefined;
      return [{ ...facts, text: namesBlocker ? say`${name}, which is ${withoutFullStop(clause)}` : name }];
    }
    if (task.kind !== "failed") {
      return [{ ...facts, text: inSetting(replay, say`${name} is held up, as ${clause}`), stalls: true }];
    }
    const text = inSetting(replay, say`${name} failed, as ${clause}`);
    return [{ ...facts, kind: kind === "denied" ? kind : "task-failed", text, isAside: isFailureAside(replay, task) }];
  });
}
