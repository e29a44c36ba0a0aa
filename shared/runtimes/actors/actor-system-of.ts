import type { ActorStart, ActorSystem, RowCheck, SystemCheck } from "../../replay/actor-system.ts";
import type { Replay } from "../../replay/replay.ts";
import { revive } from "../../values/kept.ts";
import { type Mask, unmasked } from "../../values/mask.ts";
import { say, textOf } from "../../values/sentence.ts";
import { departuresOf } from "./departures.ts";
import { systemFindings } from "./findings.ts";
import { RecordCheck } from "./record-check.ts";
import type { RecordedActor } from "./recorded-actor.ts";
import { recordedRow } from "./recorded-row.ts";
import { RecordedSystem } from "./recorded-system.ts";
import { recordReplaying, retake } from "./retake.ts";
import { systemCoverage, systemView } from "./system-view.ts";
import { whatIfDoubts } from "./what-if-steps.ts";

function checkRow(system: RecordedSystem, recordCheck: RecordCheck, position: number, mask: Mask): RowCheck {
  const { actors, receivers, replay } = system;
  const actor: RecordedActor | undefined = actors[position === 0 ? 0 : receivers.cells[position - 1]];
  if (actor && system.isReplayedAt(actor.address, replay.seqAt(position))) {
    return { verdict: "replayed", text: say`Nothing was recorded here: this is what today's code does.` };
  }
  const index = position === 0 ? 0 : (actor?.indexOfRow(position) ?? -1);
  return actor && index >= 0 ? recordCheck.checkEntry(actor, index, mask) : { verdict: "unchecked", text: [] };
}

function check({ recording, actors }: RecordedSystem, recordCheck: RecordCheck, mask: Mask): SystemCheck {
  if (!recording.replayed) return recordCheck.check(actors, mask);
  return { verdict: "unchecked", message: "It is a what-if, which has no record of its own to compare." };
}

function refusalToReplay(system: RecordedSystem, address: string): string | undefined {
  const actor = system.actorAt(address);
  if (!actor?.machineNote) return `${address} is no machine of this run`;
  return system.replays.of(actor) ? undefined : textOf(system.replays.sayNoCode(actor));
}

function startOf(system: RecordedSystem, address: string): ActorStart | undefined {
  const start = system.actorAt(address)?.start;
  return start && { id: start.id, parent: start.parent, input: revive(start.input) };
}

/** All that can be asked of a run's recording. */
export function actorSystemOf(replay: Replay): ActorSystem {
  const system = new RecordedSystem(replay);
  const recordCheck = new RecordCheck(replay, system.replays);
  return {
    catchUp: () => system.catchUp(),
    view: () => systemView(system),
    rowFates: () => system.fates.filled(),
    rowAt: (position) => recordedRow(system, position),
    startOf: (address) => startOf(system, address),
    inputs: () => system.actors.map(({ start }) => revive(start.input)),
    findings: ({ only, mask = unmasked } = {}) => systemFindings(system, mask, only),
    coverage: () => systemCoverage(system),
    departures: (wanted) => departuresOf(system, wanted),
    replayed: () => Object.keys(system.recording.replayed ?? {}),
    doubts: () => whatIfDoubts(system),
    retake: (address) => retake(system, address),
    recordReplaying: (from) => recordReplaying(system, from),
    refusalToReplay: (address) => refusalToReplay(system, address),
    checkRow: (position, mask = unmasked) => checkRow(system, recordCheck, position, mask),
    check: (mask = unmasked) => check(system, recordCheck, mask),
    checkAhead: (rows) => system.recording.replayed !== undefined || recordCheck.compareMore(system.actors, rows),
  };
}
