import type { Replay } from "../../replay/replay.ts";
import { type Change, changesOf } from "../../values/changes.ts";
import type { Problem } from "../../values/error.ts";
import { type Mask, unmasked } from "../../values/mask.ts";
import { type Sentence, say, textOf } from "../../values/sentence.ts";
import { alignRows, countShared, type Segment } from "./align-rows.ts";
import { compareEnds, type EndDifference, findPartings, type Parting, type Partings } from "./compare-machines.ts";
import { type Landmark, landmarkOn } from "./landmark.ts";
import { sayEnds, sayStates, sayUnreplayed } from "./say-machines.ts";
import { sayFirstDifferentRow, sayShared } from "./say-rows.ts";
import type { Both } from "./sides.ts";

/** Each run's states are paired by aligned rows. A row is named by its seq, or by the lower of a pair's two. */
export interface MachineComparison {
  /** The first row at which value or context differ. */
  firstDifferentState: number | null;
  /** The first row after that at which both are equal again. */
  meetAgain: number | null;
  /** The first row at which the paths split. */
  firstDifferentValue: number | null;
  /** Between the two ends. */
  context: EndDifference[];
}

export interface Comparison {
  firstDifferentRow: number | null;
  machines: Record<string, MachineComparison>;
  input: Change[];
  headline: string;
  text: Sentence;
  message: string;
  segments: Segment[];
  /** Where to look first. It names a machine where that one's states make the difference. */
  firstDifference: (Landmark & { machine?: string }) | null;
  /** The lines that `text` may link to. */
  landmarks: Landmark[];
  /** Why either run has no states to compare. */
  errors: Problem[];
}

/** Whether the same input and rows give both runs the same states. */
function haveSameCode(a: Replay, b: Replay): boolean {
  const sameRows = a.record.run.holdsEvents === b.record.run.holdsEvents;
  return sameRows && a.file === b.file && a.program.workflow === b.program.workflow;
}

/** For each machine that both runs have. */
function partingsOf(runs: Both<Replay>, segments: Segment[], alike: number): Map<string, Partings<Landmark>> {
  const landmark = (line: number | undefined): Landmark | undefined =>
    line === undefined ? undefined : landmarkOn(line, runs, segments);
  const located = ({ from, until }: Parting): Parting<Landmark> => ({ from: landmark(from), until: landmark(until) });
  const partings = new Map<string, Partings<Landmark>>();
  for (const [id, a] of runs.a.timelines) {
    const b = runs.b.timelines.get(id);
    if (!b) continue;
    const { path, states } = findPartings({ a, b }, segments, alike);
    partings.set(id, { path: located(path), states: located(states) });
  }
  return partings;
}

/** A machine that only one run has differs from the start. */
function compareMachine(
  { a, b }: Both<Replay>,
  id: string,
  found: Partings<Landmark> | undefined,
  mask: Mask,
): MachineComparison {
  const context = compareEnds(a.timelines.get(id), b.timelines.get(id), mask);
  if (!found) return { firstDifferentState: -1, meetAgain: null, firstDifferentValue: -1, context };
  return {
    firstDifferentState: found.states.from?.seq ?? null,
    meetAgain: found.states.until?.seq ?? null,
    firstDifferentValue: found.path.from?.seq ?? null,
    context,
  };
}

/** A different row or a split of paths, whichever comes first. Failing those, a different context. */
function firstDifferenceOf(
  row: Landmark | undefined,
  partings: [string, Partings<Landmark>][],
): Comparison["firstDifference"] {
  const startsOf = (kind: keyof Partings) =>
    partings.flatMap(([machine, { [kind]: parting }]) => (parting.from ? { ...parting.from, machine } : []));
  const main = [...(row ? [row] : []), ...startsOf("path")];
  const candidates = main.length > 0 ? main : startsOf("states");
  return candidates.sort((one, other) => one.line - other.line)[0] ?? null;
}

/** The actors that the runs replay, where they are what-ifs of a recording. */
function replayedIn({ a, b }: Both<Replay>): string[] {
  const whatIfs = [a, b].filter(({ record }) => record.run.status === "hypothetical");
  return [...new Set(whatIfs.flatMap(({ system }) => system?.replayed() ?? []))];
}

/**
 * Compares by content: neither run need be a start of the other. The sentence is about `machine`, or else about all
 * but the actors that a what-if leaves as they were recorded.
 */
export function compare(a: Replay, b: Replay, machine?: string, mask = unmasked): Comparison {
  const runs = { a, b };
  const shared = countShared(a.rows, b.rows);
  const nextSeqs = [a, b].flatMap(({ rows }) => rows[shared]?.seq ?? []);
  const firstDifferentRow = nextSeqs.length > 0 ? Math.min(...nextSeqs) : null;
  const segments = alignRows(a.rows, b.rows, shared);
  const input = changesOf(a.scope.input, b.scope.input, mask);
  const partings = partingsOf(runs, segments, input.length === 0 && haveSameCode(a, b) ? shared : 0);
  const ids = [...new Set([...a.timelines.keys(), ...b.timelines.keys()])];

  const replayed = replayedIn(runs);
  const chosen = machine === undefined ? replayed : [machine];
  const named = ids.filter((id) => chosen.length === 0 || chosen.includes(id));
  const namedPartings = [...partings].filter(([id]) => named.includes(id));
  const unequal = segments.findIndex(({ same }) => !same);
  const equalRows = unequal > 0 ? segments[0].count : 0;
  const row = unequal < 0 ? undefined : landmarkOn(equalRows + 1, runs, segments);
  const headline = sayShared(runs, row ? equalRows : "all");
  const rows = row ? sayFirstDifferentRow(runs, segments, row, machine) : [];
  const states = say`${sayStates(runs, named, partings)}${sayEnds(runs, chosen.at(0))}.`;
  const text = say`${rows}${states}${sayUnreplayed(replayed, ids, machine)}`;
  const marks = namedPartings.flatMap(([, { path, states }]) => [path.from, path.until, states.from, states.until]);
  return {
    firstDifferentRow,
    machines: Object.fromEntries(ids.map((id) => [id, compareMachine(runs, id, partings.get(id), mask)])),
    input,
    segments,
    firstDifference: firstDifferenceOf(row, namedPartings),
    landmarks: [row, ...marks].filter((mark) => mark !== undefined),
    errors: [a, b].flatMap(({ problem }) => problem ?? []),
    headline,
    text,
    message: `${headline} ${textOf(text)}`,
  };
}
