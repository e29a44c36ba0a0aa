import { leavesOf } from "../../analysis/active-states.ts";
import { type Chart, stateName } from "../../machine/chart.ts";
import { chartOf } from "../../machine/chart-of.ts";
import type { Configuration } from "../../machine/xstate/configuration.ts";
import { indexOfChart } from "../../replay/machine-timeline.ts";
import { formatPath, type Path } from "../../values/entries.ts";
import { type Mask, maskDifferences } from "../../values/mask.ts";
import { preview } from "../../values/preview.ts";
import { code, listOf, type Sentence, say } from "../../values/sentence.ts";
import type { ActorReplay } from "./actor-replay.ts";
import { OUTPUT_KEY } from "./clock-fields.ts";

const VALUE_WIDTH = 60;

/** A value as a sentence about a recording quotes it. */
export function valueText(value: unknown, path: Path, mask: Mask): string {
  return preview(mask(value, path), VALUE_WIDTH);
}

function leavesText(chart: Chart, { active }: Configuration): string {
  return leavesOf(indexOfChart(chart), active).map(stateName).join(", ");
}

function pathText(path: Path): string {
  return path[0] === OUTPUT_KEY ? formatPath(path.slice(1), "output") : formatPath(path) || "context";
}

/** How today's code differs from the actor's entry with that index, as a clause. */
export function sayDifference(replay: ActorReplay, index: number, mask: Mask): Sentence {
  const { machine, actor } = replay;
  const comparison = replay.compare(index);
  const { failure, otherState, differences = [], wholes } = comparison;
  if (failure !== undefined) return say`today's code fails: ${failure.replace(/\.$/, "")}`;
  if (comparison.sendsNothing) return say`the recording sent an event to an actor, and today's code sends none`;
  const recorded = actor.entries[index].configuration;
  if (otherState) {
    const ending = (status: string): string => (otherState.status === recorded.status ? "" : ` (${status})`);
    const today = leavesText(chartOf(machine), otherState);
    const then = leavesText(actor.chart.chart as Chart, recorded);
    return say`today's code ends in ${code(today)}${ending(otherState.status)}, and the recording in ${code(then)}${ending(recorded.status)}`;
  }
  const changes = (wholes ? maskDifferences(differences, wholes, mask) : []).map(
    ({ path, a, b }) => say`${code(pathText(path))} is ${preview(b, VALUE_WIDTH)}, not ${preview(a, VALUE_WIDTH)}`,
  );
  return say`under today's code ${listOf(changes, "and", 2)}`;
}
