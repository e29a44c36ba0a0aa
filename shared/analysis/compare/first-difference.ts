import type { MachineTimeline } from "../../replay/machine-timeline.ts";
import { type Difference, differences } from "../../values/differences.ts";
import { formatPath } from "../../values/entries.ts";
import { deepEqual, stayEqual } from "../../values/equal.ts";
import type { Both } from "./sides.ts";

/** Where a machine stands after a row. */
export interface StateAtRow {
  value: unknown;
  status: string;
  context: unknown;
  /** Of a machine that is done. */
  output?: unknown;
  /** Of one that has failed, where a file holds it. */
  failure?: string;
}

/** One machine's states along a run's rows, whether they are folded, recorded or read from a file. */
export interface StateSequence {
  /** Undefined where it has none. Positions are asked for in ascending order, and what it gave is not changed. */
  stateAt(position: number): StateAtRow | undefined;
  /** The next position at which its state may differ. Without this, every position is looked at. */
  nextChangeAfter?(position: number): number;
}

export interface StateDifference {
  position: number;
  a: StateAtRow | undefined;
  b: StateAtRow | undefined;
  /** Such as `value`, `status` and `context.items[0]`. Empty where only one side has a state. */
  paths: string[];
}

const MOST_PATHS = 20;

/** A machine that a run lacks has no state at any row. */
export function statesOf(timeline: MachineTimeline | undefined): StateSequence {
  if (!timeline) return { stateAt: () => undefined, nextChangeAfter: () => Number.POSITIVE_INFINITY };
  let walk: ReturnType<MachineTimeline["walker"]> | undefined;
  return {
    stateAt(position) {
      walk ??= timeline.walker(position);
      const cursor = walk(position);
      if (!cursor) return undefined;
      const { value, status } = cursor.configuration;
      return { value, status, context: cursor.context, output: status === "done" ? cursor.result : undefined };
    },
    nextChangeAfter(position) {
      const next = timeline.nextChangeAfter(position);
      const stop = timeline.stop?.position ?? next;
      return stop > position ? Math.min(next, stop) : next;
    },
  };
}

/** In context and output, each path starting with that word. */
export function valueDifferences(a: StateAtRow, b: StateAtRow): Difference[] {
  // Each import of a file makes its symbols anew, so only their descriptions can tell them apart.
  const areNamesakes = ({ a: one, b: other }: Difference): boolean =>
    typeof one === "symbol" && typeof other === "symbol" && one.description === other.description;
  // Where only one is done, the status says so.
  const valuesOf = ({ context, output }: StateAtRow): object =>
    a.status === b.status ? { context, output } : { context };
  return differences(valuesOf(a), valuesOf(b)).filter((difference) => !areNamesakes(difference));
}

function pathsBetween(a: StateAtRow, b: StateAtRow): string[] {
  const parts = (["value", "status", "failure"] as const).filter((part) => !deepEqual(a[part], b[part]));
  const inValues = valueDifferences(a, b).slice(0, MOST_PATHS);
  return [...parts, ...inValues.map(({ path }) => formatPath(path))];
}

function nextChange(sequence: StateSequence, position: number): number {
  return sequence.nextChangeAfter?.(position) ?? position + 1;
}

/** The first position, from the start to `last`, at which two sequences over the same rows differ. */
export function firstDifference(left: StateSequence, right: StateSequence, last: number): StateDifference | undefined {
  let position = 0;
  let earlier: Both<unknown> = { a: undefined, b: undefined };
  while (position <= last) {
    const a = left.stateAt(position);
    const b = right.stateAt(position);
    if (!stayEqual(a, b, earlier.a, earlier.b)) {
      const paths = a && b ? pathsBetween(a, b) : undefined;
      if (paths?.length !== 0) return { position, a, b, paths: paths ?? [] };
    }
    earlier = { a, b };
    position = Math.min(nextChange(left, position), nextChange(right, position));
  }
  return undefined;
}
