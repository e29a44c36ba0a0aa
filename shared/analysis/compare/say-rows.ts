import { FATE_NUMBERS, FATES, type Fate, NO_FATE, PROBLEM_FATES } from "../../replay/fate.ts";
import type { Replay } from "../../replay/replay.ts";
import { type Row, rowName, sameKey, sameRow } from "../../runs/row.ts";
import { differences } from "../../values/differences.ts";
import { formatPath } from "../../values/entries.ts";
import { code, listOf, rowLink, type Sentence, say, textOf } from "../../values/sentence.ts";
import type { Segment } from "./align-rows.ts";
import type { Landmark } from "./landmark.ts";
import { type Both, otherSide, type Side } from "./sides.ts";

const MOST_NAMED = 3;

/** The paths at which two values differ. Where those are many, the fields that hold them. */
function differingFields(a: unknown, b: unknown): string[] {
  const paths = differences(a, b).map(({ path }) => path);
  const named = paths.length > MOST_NAMED ? paths.map((path) => path.slice(0, 1)) : paths;
  return [...new Set(named.map((path) => formatPath(path)))];
}

function sayFork({ a, b }: Both<Replay>): string {
  const ids = [a.scope.runId, b.scope.runId];
  const link = [a, b].map(({ record }) => record.run.parent).find((parent) => parent && ids.includes(parent.runId));
  return typeof link?.frameNo === "number" ? ` (forked at frame ${link.frameNo})` : "";
}

function sayInput({ a, b }: Both<Replay>): string {
  const fields = differingFields(a.scope.input, b.scope.input).map((field) => field || "all of it");
  return fields.length === 0 ? "" : `, with a different input (${textOf(listOf(fields, "and", MOST_NAMED))})`;
}

/** `shared` counts the rows at the start that both runs have. */
export function sayShared(runs: Both<Replay>, shared: number | "all"): string {
  const setting = sayFork(runs) + sayInput(runs);
  if (shared === "all") return `The same rows${setting}.`;
  if (shared === 0) return `No first row in common${setting}.`;
  return `Same through row ${runs.a.seqAt(shared)}${setting}.`;
}

/** The most that the row did to any machine, or to the one that is named. */
function fateOf(replay: Replay, position: number, machine: string | undefined): Fate | undefined {
  const timelines = [...replay.timelines.values()].filter(({ id }) => machine === undefined || id === machine);
  const takers = replay.system ? [replay.takerOf(position, undefined)] : timelines;
  return FATES[Math.min(...takers.map((taker) => taker?.fateAt(position) ?? NO_FATE))];
}

function sayNoEffect(fate: Fate | undefined): string {
  return fate && fate !== "failed" && PROBLEM_FATES.includes(fate) ? ` (${fate})` : "";
}

function sayFate(fate: Fate): string {
  if (fate === "failed") return "failed";
  return FATE_NUMBERS[fate] <= FATE_NUMBERS.updated ? "was taken" : `was ${fate}`;
}

function sayPayloads(a: unknown, b: unknown): Sentence {
  const fields = differingFields(a, b).map((field) => code(field || "payload"));
  const list = listOf(fields, "and", MOST_NAMED - 1);
  return fields.length > MOST_NAMED ? say`and ${fields.length} fields differ: ${list}` : say`with a different ${list}`;
}

/** Whether a row that faces none is in the other run after all, where it faces none either. */
function isMoved(row: Row, other: Side, runs: Both<Replay>, segments: Segment[]): boolean {
  const lone = segments.filter((segment) => segment[otherSide(other)] < 0);
  const rows = lone.flatMap((segment) => runs[other].rows.slice(segment[other], segment[other] + segment.count));
  return rows.some((each) => sameRow(each, row));
}

/** `landmark` is the first line whose rows differ. */
export function sayFirstDifferentRow(
  runs: Both<Replay>,
  segments: Segment[],
  landmark: Landmark,
  machine: string | undefined,
): Sentence {
  const segment = segments.find(({ same }) => !same) as Segment;
  const opening = say`Rows differ from ${rowLink(landmark.seq)}`;
  const rowOf = (side: Side) => runs[side].rows[segment[side]];
  const fateIn = (side: Side): Fate | undefined => fateOf(runs[side], segment[side] + 1, machine);
  const got = (side: Side): Sentence =>
    segment[side] < 0 ? say`has no more rows` : say`got ${code(rowName(rowOf(side)))}${sayNoEffect(fateIn(side))}`;

  const isOneSided = segment.a < 0 || segment.b < 0;
  if (isOneSided && runs.a.rows.length >= landmark.line && runs.b.rows.length >= landmark.line) {
    const side = segment.a < 0 ? "b" : "a";
    const letter = side.toUpperCase();
    if (isMoved(rowOf(side), otherSide(side), runs, segments)) return say`${opening}: ${letter} ${got(side)} earlier. `;
    return say`${opening}: only ${letter} ${got(side)} there. `;
  }
  if (isOneSided || !sameKey(rowOf("a"), rowOf("b"))) return say`${opening}: A ${got("a")}, B ${got("b")}. `;

  const payloads = sayPayloads(rowOf("a").payload, rowOf("b").payload);
  const left = fateIn("a");
  const right = fateIn("b");
  if (left === right) return say`${opening}: both ${got("a")}, ${payloads}. `;
  const areUnlike = left && right && sayFate(left) !== sayFate(right);
  const fates = areUnlike ? ` A's ${sayFate(left)}, and B's ${sayFate(right)}.` : "";
  return say`${opening}: both got ${code(rowName(rowOf("a")))}, ${payloads}.${fates} `;
}
