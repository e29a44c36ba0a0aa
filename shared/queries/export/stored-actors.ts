import type { Chart } from "../../machine/chart.ts";
import type { ActorView, SystemView } from "../../replay/actor-system.ts";
import { FATE_NUMBERS } from "../../replay/fate.ts";
import { fromJson } from "../../values/json.ts";
import { countUpTo } from "../../values/sorted.ts";
import { configurationColumn, familyOf } from "../views/actors.ts";
import type { StateView, ValueRoot } from "../views/moment.ts";
import type { MachineView } from "../views/run-view.ts";
import type { ReportedActor } from "./report-actors.ts";

// Gives an actor's answers at any position, from those that a report has stored at its changes.

export function actorStateAt({ positions, states }: ReportedActor, position: number): StateView | null {
  const index = countUpTo(positions, position) - 1;
  const state = states[index];
  if (!state) return null;
  return positions[index] === position ? state : { ...state, entered: [], taken: [], refused: [] };
}

export function actorValuesAt(
  { positions, values }: ReportedActor,
  position: number,
): Omit<Record<ValueRoot, unknown>, "payload"> {
  const [context, output] = fromJson(values[countUpTo(positions, position) - 1] ?? []) as unknown[];
  return { context, output };
}

export function actorMachineView(system: SystemView, { id, visits }: ReportedActor): MachineView {
  const { actor, number } = familyOf(system).byAddress.get(id) as { actor: ActorView; number: number };
  const { chart, configurations } = system.charts[actor.chart];
  const isOwn = (index: number): boolean => system.receivers[index] === number;
  return {
    id,
    chart: chart as Chart,
    configurations,
    configurationNumbers: configurationColumn(system, actor),
    fates: Uint8Array.from(system.fates, (fate, index) => (isOwn(index) ? fate : FATE_NUMBERS.unread)),
    mounts: [],
    visits,
    refused: false,
  };
}
