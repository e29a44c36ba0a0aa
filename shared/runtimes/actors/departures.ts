// A recording's rows hold the states that really were. A saved run adds those that are not so: a what-if's, and today's
// from the first row at which the code has parted from the record. From there on, an actor takes its recorded events.

import { chartOf } from "../../machine/chart-of.ts";
import type { Departure, StatesWanted } from "../../replay/actor-system.ts";
import type { SavedState } from "../../runs/saved-states.ts";
import { deepEqual } from "../../values/equal.ts";
import { messageOf } from "../../values/error.ts";
import { revive } from "../../values/kept.ts";
import { textOf } from "../../values/sentence.ts";
import { ActorReplay } from "./actor-replay.ts";
import { RecordedActor } from "./recorded-actor.ts";
import { RecordedChart } from "./recorded-chart.ts";
import type { RecordedSystem } from "./recorded-system.ts";
import { addRow, addTrial } from "./what-if-steps.ts";

type AddState = Parameters<Departure["states"]>[0];

function savedState(actor: RecordedActor, index: number): SavedState {
  const { configuration, result } = actor.entries[index];
  const { value, status } = configuration;
  const state = { value, status, context: actor.keptContext(index) };
  if (status === "error") return { ...state, failure: messageOf(revive(result)) };
  return status === "done" && revive(result) !== undefined ? { ...state, output: result } : state;
}

/** Gives `copy` the state that `actor` has after that entry, with no step to it. */
function follow(copy: RecordedActor, actor: RecordedActor, index: number): void {
  const { position, configuration, history, result } = actor.entries[index];
  const { value, status } = configuration;
  copy.add(position, { value, status, history, result, context: [[[], actor.keptContext(index)]] });
}

/** A state that was set from outside holds as recorded, and so do a stop and a new start. */
function takeNote(copy: RecordedActor, actor: RecordedActor, index: number): void {
  const { position, configuration, patch } = actor.entries[index];
  const setsState = patch.length > 0 || !deepEqual(configuration.value, actor.entries[index - 1].configuration.value);
  const hasEnded = ["done", "error"].includes(copy.last.configuration.status);
  const isSwitch = ["active", "stopped"].includes(configuration.status);
  if (setsState) follow(copy, actor, index);
  else if (isSwitch && !hasEnded) copy.add(position, { status: configuration.status });
}

/** A new actor with the entries before `end`. */
function copyUpTo({ actor, machine }: ActorReplay, end: number): RecordedActor {
  const { start, number, parent, machineNote, entries } = actor;
  const copy = new RecordedActor(start, number, parent, new RecordedChart(chartOf(machine)), machineNote);
  for (const { position, configuration, history, patch, result, step } of entries.slice(0, end)) {
    const { value, status } = configuration;
    copy.add(position, { value, status, history, result, context: patch }, step && "", step?.microsteps);
  }
  return copy;
}

/** Has today's code take the actor's start or rows, from the entry at `from` on. */
function replayFrom(system: RecordedSystem, recorded: ActorReplay, from: number, add: AddState): void {
  const { actor, machine } = recorded;
  const copy = copyUpTo(recorded, from);
  const replay = new ActorReplay(system.replay, copy, machine);
  for (let index = from; index < actor.entries.length; index++) {
    const { position, step } = actor.entries[index];
    const seq = system.seqOf(actor, index);
    if (!step) takeNote(copy, actor, index);
    if (!step || (index > 0 && copy.last.configuration.status !== "active")) continue;
    const { failure } =
      index === 0
        ? addTrial(replay, replay.tryStart(revive(actor.start.input)), position, seq)
        : addRow(replay, position, seq);
    if (failure && (index === 0 || !replay.rehearsalAfter(copy.entries.length - 1))) {
      add(seq, { status: "error", failure: failure.reason });
      return;
    }
    // The step needs something that a replay lacks, so the record is the best that is known.
    if (failure) follow(copy, actor, index);
    add(seq, savedState(copy, copy.entries.length - 1));
  }
}

function departureOf(system: RecordedSystem, actor: RecordedActor, wanted: StatesWanted): Departure {
  const { address: id, entries, machineNote } = actor;
  const replay = system.replays.of(actor);
  if (!replay) {
    const missing = { machine: machineNote?.id ?? id, reason: textOf(system.replays.sayNoCode(actor)) };
    return { id, agreeing: 0, states: () => {}, missing };
  }
  const isImagined = (index: number): boolean =>
    (index > 0 || !actor.parent) && system.isReplayedAt(id, system.seqOf(actor, index));
  let agreeing = 0;
  let firstImagined = 0;
  for (; firstImagined < entries.length && !isImagined(firstImagined); firstImagined++) {
    const index = firstImagined;
    if (wanted === "shown" || !entries[index].step) continue;
    const { agrees, excuse } = replay.compare(index);
    if (agrees) agreeing++;
    else if (!excuse) return { id, agreeing, states: (add) => replayFrom(system, replay, index, add) };
  }

  function imaginedStates(add: AddState): void {
    for (let index = firstImagined; index < entries.length; index++) {
      if (entries[index].step) add(system.seqOf(actor, index), savedState(actor, index));
    }
    const failure = system.timelineOf(actor)?.failure;
    if (failure) add(failure.seq, { status: "error", failure: failure.error.reason });
  }
  return { id, agreeing, states: imaginedStates };
}

export function departuresOf(system: RecordedSystem, wanted: StatesWanted): Departure[] {
  return system.actors.filter(({ machineNote }) => machineNote).map((actor) => departureOf(system, actor, wanted));
}
