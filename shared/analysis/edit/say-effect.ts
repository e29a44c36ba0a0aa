import type { MachineTimeline } from "../../replay/machine-timeline.ts";
import type { Difference } from "../../values/differences.ts";
import { ABSENT, formatPath } from "../../values/entries.ts";
import { deepEqual } from "../../values/equal.ts";
import { type Mask, maskDifferences } from "../../values/mask.ts";
import { preview } from "../../values/preview.ts";
import { code, rowLink, type Sentence, say, textOf } from "../../values/sentence.ts";
import { leavesOf, sayLeaves } from "../active-states.ts";
import { type StateDifference, valueDifferences } from "../compare/first-difference.ts";
import type { RunAcrossEdit } from "./edit-effect.ts";

export interface MachineDifference extends StateDifference {
  machine: string;
}

const VALUE_WIDTH = 40;

/** `shared` are the states that are left out, as both sides are in them. */
function sayPlace(timeline: MachineTimeline | undefined, position: number, shared: string[]): Sentence {
  const configuration = timeline?.configurationAt(position);
  if (!timeline || !configuration) return say`without a state`;
  const own = configuration.active.filter((id) => !shared.includes(id));
  const active = leavesOf(timeline, own).length > 0 ? own : configuration.active;
  const status = configuration.status === "active" ? "" : ` (${configuration.status})`;
  return say`in ${sayLeaves(timeline, { ...configuration, active })}${status}`;
}

function sayPlaces({ before, after }: RunAcrossEdit, machine: string, position: number): Sentence[] {
  const timelines = [before, after].map((replay) => replay.timelines.get(machine));
  const [earlier, today] = timelines.map((timeline) => timeline?.configurationAt(position)?.active ?? []);
  const shared = earlier.filter((id) => today.includes(id));
  return timelines.map((timeline) => sayPlace(timeline, position, shared));
}

function sayValues({ path, a, b }: Difference, when: string): Sentence {
  const [earlier, today] = [a, b].map((value) => (value === ABSENT ? "absent" : code(preview(value, VALUE_WIDTH))));
  return say`${code(formatPath(path))} is ${earlier} ${when}, but ${today} now`;
}

export function sayDifference(run: RunAcrossEdit, found: MachineDifference, mask: Mask): Sentence {
  const { before, after, when } = run;
  const { machine, position, a, b, paths } = found;
  if (!before.timelines.has(machine)) return say`The machine ${code(machine)} is there now, and not ${when}.`;
  if (!after.timelines.has(machine)) return say`The machine ${code(machine)} is there ${when}, and not now.`;
  const opening = say`At ${rowLink(after.seqAt(position))}, ${code(machine)}`;
  const isSamePlace = a && b && a.status === b.status && deepEqual(a.value, b.value);
  const [inValue] = isSamePlace ? maskDifferences(valueDifferences(a, b).slice(0, 1), { a, b }, mask) : [];
  if (!inValue) {
    const [earlier, today] = sayPlaces(run, machine, position);
    return say`${opening} is ${earlier} ${when}, but ${today} now.`;
  }
  const more = paths.length > 1 ? ", among other changes" : "";
  return say`${opening}'s ${sayValues(inValue, when)}${more}.`;
}

/** It starts with a space. Empty where only one side has the machine. */
export function sayEnds(run: RunAcrossEdit, { machine }: MachineDifference): Sentence {
  if (!run.before.timelines.has(machine) || !run.after.timelines.has(machine)) return [];
  const [earlier, today] = sayPlaces(run, machine, run.after.rows.length);
  if (textOf(earlier) === textOf(today)) return say` It ends ${today} either way.`;
  return say` It ends ${earlier} ${run.when}, but ${today} now.`;
}
