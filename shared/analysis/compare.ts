import { diffArrays } from "diff";
import type { Problem } from "../error.ts";
import { FATES } from "../replay/fate.ts";
import { sameRow } from "../replay/open-run.ts";
import type { Replay } from "../replay/replay.ts";
import type { Track } from "../replay/track.ts";
import { type Row, rowName } from "../rows/row.ts";
import { hasEnded } from "../rows/run.ts";
import { type Change, changesOf, differences } from "../values/differences.ts";
import { ABSENT, formatPath } from "../values/entries.ts";
import { deepEqual } from "../values/equal.ts";
import { toJson } from "../values/json.ts";
import { sayLeaves } from "./active-states.ts";
import { code, listOf, rowLink, type Sentence, say, textOf } from "./sentence.ts";

/** Rows that face each other, as indexes: `count` from `a` in one run and from `b` in the other. -1 is no row. */
export interface Segment {
  same: boolean;
  a: number;
  b: number;
  count: number;
}

export interface MachineComparison {
  firstDifferentState: number | null;
  /** The first row after that at which value and context are equal again. */
  meetAgain: number | null;
  /** Between the two ends. A side that lacks the path lacks the key. */
  context: { path: string; a?: unknown; b?: unknown }[];
}

export interface Comparison {
  firstDifferentRow: number | null;
  machines: Record<string, MachineComparison>;
  input: Change[];
  headline: string;
  text: Sentence;
  message: string;
  segments: Segment[];
  /** Why either run has no states to compare. */
  errors: Problem[];
}

/** Past this many added and dropped rows, the rest are paired in order. */
const MOST_EDITS = 400;
const MOST_PATHS = 10_000;

/** Compares by content: neither run need be a start of the other. */
export function compare(a: Replay, b: Replay): Comparison {
  let shared = 0;
  const most = Math.min(a.rows.length, b.rows.length);
  while (shared < most && a.rows[shared].seq === b.rows[shared].seq && sameRow(a.rows[shared], b.rows[shared]))
    shared++;
  const firsts = [a, b].flatMap(({ rows }) => rows[shared]?.seq ?? []);
  const firstDifferentRow = firsts.length > 0 ? Math.min(...firsts) : null;
  const input = changesOf(a.scope.input, b.scope.input, 200);
  // One workflow makes the same of the same input and rows.
  const from = a.workflow === b.workflow && input.length === 0 && a.scope.actor === b.scope.actor ? shared : 0;
  const ids = new Set([...a.tracks.keys(), ...b.tracks.keys()]);
  const machines = Object.fromEntries([...ids].map((id) => [id, compareMachines(a, b, id, from)]));
  const comparison = {
    firstDifferentRow,
    machines,
    input,
    segments: align(a.rows, b.rows, shared),
    errors: [a, b].flatMap(({ problem }) => problem ?? []),
  };
  const headline = sayShared(a, b, shared, comparison.firstDifferentRow, input);
  const text = say`${sayRows(a, b, firstDifferentRow)}${sayStates(machines)}${sayEnds(a, b)}.`;
  return { ...comparison, headline, text, message: `${headline} ${textOf(text)}` };
}

function compareMachines(a: Replay, b: Replay, id: string, shared: number): MachineComparison {
  const [left, right] = [a.tracks.get(id), b.tracks.get(id)];
  const endOf = (track: Track | undefined): unknown =>
    track?.cursorAt((track.stop?.position ?? track.places.length) - 1)?.context ?? {};
  const context = differences(endOf(left), endOf(right), MOST_PATHS).map((difference) => ({
    path: formatPath(difference.path),
    ...(difference.a !== ABSENT && { a: toJson(difference.a) }),
    ...(difference.b !== ABSENT && { b: toJson(difference.b) }),
  }));
  if (!left || !right) return { firstDifferentState: -1, meetAgain: null, context };
  const values = new Map<number, boolean>();
  const equalAt = (i: number, j: number): boolean => {
    const pair = left.places.cells[i] * 2 ** 24 + right.places.cells[j];
    if (!values.has(pair)) values.set(pair, deepEqual(left.configurationAt(i)?.value, right.configurationAt(j)?.value));
    return values.get(pair) === true && deepEqual(left.cursorAt(i)?.context, right.cursorAt(j)?.context);
  };
  let firstDifferentState: number | null = null;
  const start = left.moving || right.moving || !equalAt(0, 0) ? 0 : shared;
  // Each run stands at its last row up to the seq, so one that has ended keeps its last state.
  for (let i = start, j = start, seq = a.seqAt(start); seq !== Number.POSITIVE_INFINITY; ) {
    const equal = equalAt(i, j);
    if (!equal) firstDifferentState ??= seq;
    else if (firstDifferentState !== null) return { firstDifferentState, meetAgain: seq, context };
    seq = Math.min(a.rows[i]?.seq ?? Number.POSITIVE_INFINITY, b.rows[j]?.seq ?? Number.POSITIVE_INFINITY);
    if (a.rows[i]?.seq === seq) i++;
    if (b.rows[j]?.seq === seq) j++;
  }
  return { firstDifferentState, meetAgain: null, context };
}

function align(a: Row[], b: Row[], shared: number): Segment[] {
  const segments: Segment[] = [];
  const at = { a: 0, b: 0 };
  function add(same: boolean, fromA: boolean, fromB: boolean, count: number): void {
    if (count > 0) segments.push({ same, a: fromA ? at.a : -1, b: fromB ? at.b : -1, count });
    at.a += fromA ? count : 0;
    at.b += fromB ? count : 0;
  }
  const pending = { a: 0, b: 0 };
  function flush(): void {
    const paired = Math.min(pending.a, pending.b);
    add(false, true, true, paired);
    add(false, pending.a > paired, pending.b > paired, Math.max(pending.a, pending.b) - paired);
    pending.a = pending.b = 0;
  }
  add(true, true, true, shared);
  const [restA, restB] = [a.slice(shared), b.slice(shared)];
  const changes = diffArrays(restA, restB, { comparator: sameRow, maxEditLength: MOST_EDITS });
  for (const { added, removed, count } of changes ?? []) {
    if (added) pending.b += count;
    else if (removed) pending.a += count;
    else {
      flush();
      add(true, true, true, count);
    }
  }
  if (!changes) Object.assign(pending, { a: restA.length, b: restB.length });
  flush();
  return segments;
}

function sayShared(a: Replay, b: Replay, shared: number, firstDifferentRow: number | null, input: Change[]): string {
  const [child] = [a, b].filter(({ record }) => [a, b].some((other) => other.scope.runId === record.run.parent?.runId));
  const frame = child?.record.run.parent?.frameNo;
  const forked = typeof frame === "number" ? ` (forked at frame ${frame})` : "";
  const inputs =
    input.length > 0
      ? `, with a different input (${textOf(
          listOf(
            input.map(({ path }) => path || "all of it"),
            "and",
            3,
          ),
        )})`
      : "";
  if (firstDifferentRow === null) return `The same rows${forked}${inputs}.`;
  return shared === 0
    ? `No first row in common${forked}${inputs}.`
    : `Same through row ${a.seqAt(shared)}${forked}${inputs}.`;
}

function sayRows(a: Replay, b: Replay, seq: number | null): Sentence {
  if (seq === null) return [];
  const [left, right] = [a, b].map((replay) => {
    const index = replay.positionOf(seq) - 1;
    const row = replay.rows[index]?.seq === seq ? replay.rows[index] : undefined;
    const [track] = replay.tracks.values();
    const fate = FATES[track?.fates.cells[index]];
    const told = ["invalid", "ignored", "blocked", "late"].includes(fate) ? ` (${fate})` : "";
    return {
      row,
      text: row
        ? say`got ${code(rowName(row))}${told}`
        : say`has ${index + 1 < replay.rows.length ? "no such row" : "no more rows"}`,
    };
  });
  const alike = left.row && right.row && sameRow({ ...left.row, payload: null }, { ...right.row, payload: null });
  const paths = alike
    ? changesOf(left.row?.payload, right.row?.payload, 4).map(({ path }) => code(path || "payload"))
    : [];
  const what = alike
    ? say`both ${left.text}, with a different ${listOf(paths, "and", 2)}`
    : say`A ${left.text}, B ${right.text}`;
  return say`Rows differ from ${rowLink(seq)}: ${what}. `;
}

function sayStates(machines: Comparison["machines"]): Sentence {
  const all = Object.entries(machines);
  const differing = all.filter(([, { firstDifferentState }]) => firstDifferentState !== null);
  if (differing.length === 0) return all.length > 0 ? ["The states never differ. "] : [];
  return differing.flatMap(([id, { firstDifferentState, meetAgain }]) => {
    const which = all.length > 1 ? say` of ${code(id)}` : [];
    const again = meetAgain === null ? ["never meet again"] : say`meet again at ${rowLink(meetAgain)}`;
    return say`States${which} differ from ${rowLink(firstDifferentState as number)} and ${again}. `;
  });
}

function sayEnds(a: Replay, b: Replay): Sentence {
  const [left, right] = [sayEnd(a), sayEnd(b)];
  return textOf(left) === textOf(right) ? say`Each ${left}` : say`A ${left}; B ${right}`;
}

function sayEnd(replay: Replay): Sentence {
  const { run } = replay.record;
  const [track] = replay.tracks.values();
  if (track?.refusal) return say`was refused by the lint`;
  if (track?.stop) return say`failed at ${rowLink(track.seqAt(track.stop.position))}`;
  const configuration = track?.configurationAt(replay.rows.length);
  if (!configuration) return say`is ${run.status}`;
  const verb = configuration.status !== "active" ? "ended" : hasEnded(run) ? "stopped" : "waits";
  return say`${verb} in ${sayLeaves(track, configuration)}`;
}
