// A recording's states are the same under any code. To see what an edit does to one, both versions retake each recorded
// step. From the first that they take differently, each goes its own way over the recorded events.
import type { RetakenStep } from "../../replay/actor-system.ts";
import type { Replay } from "../../replay/replay.ts";
import type { RunRecord } from "../../runs/run.ts";
import { deepEqual } from "../../values/equal.ts";

type Steps = Iterable<RetakenStep> | undefined;

/** Where both take every step alike, they may still leave the record together, for states in which they differ. */
function partingOf(before: Steps, after: Steps): number | undefined {
  if (!before || !after) {
    const [first] = before ?? after ?? [];
    return first?.seq;
  }
  const others = after[Symbol.iterator]();
  let leftRecord: number | undefined;
  for (const { seq, outcome, leavesRecord } of before) {
    if (!deepEqual(outcome, others.next().value?.outcome)) return seq;
    if (leavesRecord) leftRecord ??= seq;
  }
  return leftRecord;
}

/** The record to replay under both versions. Undefined where the run's own will do. */
export function recordToCompare(before: Replay, after: Replay): RunRecord | undefined {
  if (!before.system || !after.system) return undefined;
  const partings = new Map<string, number>();
  for (const address of after.timelines.keys()) {
    const seq = partingOf(before.system.retake(address), after.system.retake(address));
    if (seq !== undefined) partings.set(address, seq);
  }
  return partings.size > 0 ? after.system.recordReplaying(partings) : undefined;
}
