import type { ActorStatus, MachineNote } from "../../machine/recording.ts";
import type { Step } from "../../machine/step.ts";
import type { ActorView, MachineCoverage, SharedChart, SystemView } from "../../replay/actor-system.ts";
import { countsOf } from "../../replay/machine-timeline.ts";
import { remembered } from "../../values/groups.ts";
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
    const { address, parent, start, entries } = actor;
    const changes = entries.filter(({ configuration }, index) => configuration !== entries[index - 1]?.configuration);
    return {
      address,
      name: parent ? address.slice(parent.address.length + 1) : address,
      id: start.id,
      parent: parent?.number ?? -1,
      logic: start.logic,
      src: start.src ?? null,
      chart: remembered(chartNumbers, actor.chart, () => chartNumbers.size),
      positions: changes.map(({ position }) => position),
      configurationNumbers: changes.map(({ configuration }) => configuration.index as number),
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

export function systemCoverage({ actors }: RecordedSystem): MachineCoverage[] {
  const timesTaken = new Map<MachineNote, Map<Step, number>>();
  for (const { machineNote, entries } of actors) {
    if (!machineNote) continue;
    const times = remembered(timesTaken, machineNote, () => new Map());
    for (const { step } of entries) {
      if (step) times.set(step, (times.get(step) ?? 0) + 1);
    }
  }
  return Array.from(timesTaken, ([{ id, source }, times]) => ({
    id,
    file: source?.file ?? null,
    counts: countsOf(times),
  }));
}
