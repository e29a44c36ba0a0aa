import type { Configuration } from "../../machine/xstate/configuration.ts";
import type { MachineTimeline } from "../../replay/machine-timeline.ts";
import { differences } from "../../values/differences.ts";
import { ABSENT, formatPath } from "../../values/entries.ts";
import { deepEqual } from "../../values/equal.ts";
import { remembered } from "../../values/groups.ts";
import { toJson } from "../../values/json.ts";
import { type Mask, maskDifferences } from "../../values/mask.ts";
import type { Segment } from "./align-rows.ts";
import type { Both } from "./sides.ts";

/** Where something first differs between two runs, and where it is first the same again. */
export interface Parting<Where = number> {
  from?: Where;
  until?: Where;
}

/** A machine's path is its state values. Its states are those with their context. */
export interface Partings<Where = number> {
  path: Parting<Where>;
  states: Parting<Where>;
}

/** A side that lacks the path lacks the key. */
export interface EndDifference {
  path: string;
  a?: unknown;
  b?: unknown;
}

const MOST_PATHS = 10_000;

function lastContext(timeline: MachineTimeline | undefined): unknown {
  return timeline?.lastCursor()?.context ?? {};
}

export function compareEnds(
  left: MachineTimeline | undefined,
  right: MachineTimeline | undefined,
  mask: Mask,
): EndDifference[] {
  const ends = { a: lastContext(left), b: lastContext(right) };
  return maskDifferences(differences(ends.a, ends.b, MOST_PATHS), ends, mask).map((difference) => ({
    path: formatPath(difference.path),
    ...(difference.a !== ABSENT && { a: toJson(difference.a) }),
    ...(difference.b !== ABSENT && { b: toJson(difference.b) }),
  }));
}

function note(parting: Parting, line: number, isSame: boolean): void {
  if (!isSame) parting.from ??= line;
  else if (parting.from !== undefined) parting.until ??= line;
}

/**
 * The lines on which one machine's states part and meet. Each run stands at its last row up to a line, so one that has
 * no row there keeps its state. `alike` is how many rows at the start are known to give both runs the same states.
 */
export function findPartings({ a, b }: Both<MachineTimeline>, segments: Segment[], alike: number): Partings {
  const path: Parting = {};
  const states: Parting = {};
  const sameValues = new Map<Configuration | undefined, Map<Configuration | undefined, boolean>>();
  let line = 0;
  let inA = 0;
  let inB = 0;

  function look(): void {
    const left = a.configurationAt(inA);
    const right = b.configurationAt(inB);
    const withLeft = remembered(sameValues, left, () => new Map());
    const sameValue = remembered(
      withLeft,
      right,
      () => left?.status === right?.status && deepEqual(left?.value, right?.value),
    );
    note(path, line, sameValue);
    if (states.until !== undefined) return;
    note(states, line, sameValue && deepEqual(a.cursorAt(inA)?.context, b.cursorAt(inB)?.context));
  }

  look();
  const canSkip = a.followsFromRows && b.followsFromRows && states.from === undefined;
  for (const segment of segments) {
    const end = line + segment.count;
    while (line < end) {
      if (path.until !== undefined && states.until !== undefined) return { path, states };
      const untilChangeInA = segment.a < 0 ? end : a.nextChangeAfter(inA) - inA;
      const untilChangeInB = segment.b < 0 ? end : b.nextChangeAfter(inB) - inB;
      const lines = canSkip && line < alike ? alike - line : Math.min(untilChangeInA, untilChangeInB, end - line);
      line += lines;
      if (segment.a >= 0) inA += lines;
      if (segment.b >= 0) inB += lines;
      look();
    }
  }
  return { path, states };
}
