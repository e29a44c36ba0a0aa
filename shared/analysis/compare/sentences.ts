import { FATES, NO_FATE, PROBLEM_FATES } from "../../replay/fate.ts";
import type { Replay } from "../../replay/replay.ts";
import { type Row, rowName, sameKey } from "../../runs/row.ts";
import { hasEnded } from "../../runs/run.ts";
import { type Change, changesOf } from "../../values/differences.ts";
import { plural } from "../../values/preview.ts";
import { code, listOf, rowLink, type Sentence, say, textOf } from "../../values/sentence.ts";
import { sayLeaves } from "../active-states.ts";
import type { MachineComparison } from "./compare-machines.ts";

const MOST_MACHINES = 5;

function sayFork(a: Replay, b: Replay): string {
  const ids = [a.scope.runId, b.scope.runId];
  const link = [a, b].map(({ record }) => record.run.parent).find((parent) => parent && ids.includes(parent.runId));
  return typeof link?.frameNo === "number" ? ` (forked at frame ${link.frameNo})` : "";
}

function sayInput(changes: Change[]): string {
  if (changes.length === 0) return "";
  const paths = changes.map(({ path }) => path || "all of it");
  return `, with a different input (${textOf(listOf(paths, "and", 3))})`;
}

/** `shared` counts the rows at the start that both runs have. */
export function sayShared(a: Replay, b: Replay, shared: number | "all", input: Change[]): string {
  const setting = sayFork(a, b) + sayInput(input);
  if (shared === "all") return `The same rows${setting}.`;
  if (shared === 0) return `No first row in common${setting}.`;
  return `Same through row ${a.seqAt(shared)}${setting}.`;
}

function sideAt(replay: Replay, seq: number): { row?: Row; text: Sentence } {
  const position = replay.positionOf(seq);
  const row = replay.rows[position - 1];
  if (row?.seq !== seq) return { text: say`has ${position < replay.rows.length ? "no such row" : "no more rows"}` };
  const [first] = replay.timelines.values();
  const fate = FATES[replay.takerOf(position, first)?.fateAt(position) ?? NO_FATE];
  const hadNoEffect = fate !== "failed" && PROBLEM_FATES.includes(fate);
  return { row, text: say`got ${code(rowName(row))}${hadNoEffect ? ` (${fate})` : ""}` };
}

export function sayFirstDifferentRow(a: Replay, b: Replay, seq: number): Sentence {
  const left = sideAt(a, seq);
  const right = sideAt(b, seq);
  const opening = say`Rows differ from ${rowLink(seq)}`;
  if (!left.row || !right.row || !sameKey(left.row, right.row))
    return say`${opening}: A ${left.text}, B ${right.text}. `;
  const paths = changesOf(left.row.payload, right.row.payload, 4).map(({ path }) => code(path || "payload"));
  return say`${opening}: both ${left.text}, with a different ${listOf(paths, "and", 2)}. `;
}

export function sayStates(machines: Record<string, MachineComparison>): Sentence {
  const all = Object.entries(machines);
  const differing = all.filter(([, { firstDifferentState }]) => firstDifferentState !== null);
  if (differing.length === 0) return all.length > 0 ? say`The states never differ. ` : [];
  const sentences = differing.slice(0, MOST_MACHINES).flatMap(([id, { firstDifferentState, meetAgain }]) => {
    const which = all.length > 1 ? say` of ${code(id)}` : [];
    const again = meetAgain === null ? say`never meet again` : say`meet again at ${rowLink(meetAgain)}`;
    return say`States${which} differ from ${rowLink(firstDifferentState as number)} and ${again}. `;
  });
  const more = differing.length - MOST_MACHINES;
  return more > 0 ? say`${sentences}They also differ in ${plural(more, "other machine")}. ` : sentences;
}

function sayEnd(replay: Replay): Sentence {
  const { run } = replay.record;
  const [timeline] = replay.timelines.values();
  if (timeline?.refusal) return say`was refused by the lint`;
  if (timeline?.stop) return say`failed at ${rowLink(timeline.seqAt(timeline.stop.position))}`;
  const configuration = timeline?.configurationAt(replay.rows.length);
  if (!configuration) return say`is ${run.status}`;
  const where = sayLeaves(timeline, configuration);
  if (run.hasStates && configuration.status === "error") return say`crashed in ${where}`;
  if (configuration.status !== "active") return say`ended in ${where}`;
  return say`${hasEnded(run) ? "stopped" : "waits"} in ${where}`;
}

export function sayEnds(a: Replay, b: Replay): Sentence {
  const left = sayEnd(a);
  const right = sayEnd(b);
  return textOf(left) === textOf(right) ? say`Each ${left}` : say`A ${left}; B ${right}`;
}
