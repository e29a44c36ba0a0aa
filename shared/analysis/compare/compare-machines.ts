import type { Configuration } from "../../machine/xstate/configuration.ts";
import type { MachineTimeline } from "../../replay/machine-timeline.ts";
import type { Replay } from "../../replay/replay.ts";
import { differences } from "../../values/differences.ts";
import { ABSENT, formatPath } from "../../values/entries.ts";
import { deepEqual } from "../../values/equal.ts";
import { remembered } from "../../values/groups.ts";
import { toJson } from "../../values/json.ts";

export interface MachineComparison {
  firstDifferentState: number | null;
  /** The first row after that at which value and context are equal again. */
  meetAgain: number | null;
  /** Between the two ends. A side that lacks the path lacks the key. */
  context: { path: string; a?: unknown; b?: unknown }[];
}

const MOST_PATHS = 10_000;
const NO_ROW = Number.POSITIVE_INFINITY;

function lastContext(timeline: MachineTimeline | undefined): unknown {
  return timeline?.lastCursor()?.context ?? {};
}

/** Tells whether two machines, each at a position of its own, have the same value and context. */
function stateComparer(left: MachineTimeline, right: MachineTimeline): (inLeft: number, inRight: number) => boolean {
  const sameValues = new Map<Configuration | undefined, Map<Configuration | undefined, boolean>>();
  return (inLeft, inRight) => {
    const a = left.configurationAt(inLeft);
    const b = right.configurationAt(inRight);
    const withA = remembered(sameValues, a, () => new Map());
    const sameValue = remembered(withA, b, () => deepEqual(a?.value, b?.value));
    return sameValue && deepEqual(left.cursorAt(inLeft)?.context, right.cursorAt(inRight)?.context);
  };
}

/** `alike` is how many rows at the start are known to give both runs the same states. */
export function compareMachines(a: Replay, b: Replay, id: string, alike: number): MachineComparison {
  const left = a.timelines.get(id);
  const right = b.timelines.get(id);
  const context = differences(lastContext(left), lastContext(right), MOST_PATHS).map((difference) => ({
    path: formatPath(difference.path),
    ...(difference.a !== ABSENT && { a: toJson(difference.a) }),
    ...(difference.b !== ABSENT && { b: toJson(difference.b) }),
  }));
  if (!left || !right) return { firstDifferentState: -1, meetAgain: null, context };

  const sameState = stateComparer(left, right);
  const canSkip = left.followsFromRows && right.followsFromRows && sameState(0, 0);
  let inA = canSkip ? alike : 0;
  let inB = inA;
  let firstDifferentState: number | null = null;
  // Each run stands at its last row up to the seq, so one that has ended keeps its last state.
  for (let seq = a.seqAt(inA); seq !== NO_ROW; ) {
    if (!sameState(inA, inB)) firstDifferentState ??= seq;
    else if (firstDifferentState !== null) return { firstDifferentState, meetAgain: seq, context };
    const nextInA = left.nextChangeAfter(inA);
    const nextInB = right.nextChangeAfter(inB);
    const seqInA = a.rows[nextInA - 1]?.seq ?? NO_ROW;
    const seqInB = b.rows[nextInB - 1]?.seq ?? NO_ROW;
    seq = Math.min(seqInA, seqInB);
    if (seqInA === seq) inA = nextInA;
    if (seqInB === seq) inB = nextInB;
  }
  return { firstDifferentState, meetAgain: null, context };
}
