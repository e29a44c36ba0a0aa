import type { ActorStatus, MachineNote } from "../../machine/recording.ts";
import type { ActorView, MachineCoverage, SharedChart, SystemView } from "../../replay/actor-system.ts";
import { countsUpTo } from "../../replay/visits.ts";
import { addToGroup, remembered } from "../../values/groups.ts";
import type { RecordedActor } from "./recorded-actor.ts";
import type { RecordedChart } from "./recorded-chart.ts";
import type { RecordedSystem } from "./recorded-system.ts";

function sharedChart({ chart, configurations }: RecordedChart): SharedChart {
  return { chart, configurations: configurations.map(({ value, status, active }) => ({ value, status, active })) };
}

export function lastStatusOf(system: RecordedSystem, actor: RecordedActor): ActorStatus {
  const closed = system.changesSinceLastRow(actor).findLast(({ status }) => status !== undefined);
  return closed?.status ?? actor.last.configuration.status;
}

export function systemView(system: RecordedSystem): SystemView {
  const chartNumbers = new Map<RecordedChart, number>();

  function actorView(actor: RecordedActor): ActorView {
    const { address, parent, start, moves } = actor;
    return {
      address,
      name: parent ? address.slice(parent.address.length + 1) : address,
      id: start.id,
      parent: parent?.number ?? -1,
      logic: start.logic,
      src: start.src ?? null,
      chart: remembered(chartNumbers, actor.chart, () => chartNumbers.size),
      positions: moves.map(({ position }) => position),
      configurationNumbers: moves.map(({ configuration }) => configuration.index as number),
      lastStatus: lastStatusOf(system, actor),
    };
  }

  return {
    actors: system.actors.map(actorView),
    charts: [...chartNumbers.keys()].map(sharedChart),
    receivers: system.receivers.copy(),
    senders: system.senders.copy(),
    fates: system.fates.copy(),
    gaps: system.allGaps(),
  };
}

function coverageOf(system: RecordedSystem, actors: RecordedActor[]): MachineCoverage {
  const { id, source } = actors[0].machineNote as MachineNote;
  const running = actors.filter((actor) => lastStatusOf(system, actor) === "active");
  const active = new Set(running.flatMap(({ last }) => last.configuration.active));
  return {
    id,
    file: source?.file ?? null,
    counts: countsUpTo(actors.flatMap(({ visits }) => visits.all())),
    actor: (running[0] ?? actors[0]).address,
    active: [...active],
  };
}

/** A machine and its `provide()` count as one. */
export function systemCoverage(system: RecordedSystem): MachineCoverage[] {
  const byMachine = new Map<string, RecordedActor[]>();
  for (const actor of system.actors) {
    const note = actor.machineNote;
    if (note) addToGroup(byMachine, JSON.stringify([note.id, note.source?.file]), actor);
  }
  return Array.from(byMachine.values(), (actors) => coverageOf(system, actors));
}
