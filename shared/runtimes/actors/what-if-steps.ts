import { FoldError } from "../../fold/fold-error.ts";
import type { StateChange } from "../../machine/recording.ts";
import { type Cursor, historyOf } from "../../machine/xstate/configuration.ts";
import type { ActorDoubt } from "../../replay/actor-system.ts";
import { messageOf } from "../../values/error.ts";
import { keep } from "../../values/kept.ts";
import { patchBetween } from "../../values/patch-between.ts";
import { listOf, rowLink, type Sentence, say, textOf } from "../../values/sentence.ts";
import type { ActorReplay, Trial } from "./actor-replay.ts";
import { type Excuse, missingInputOf } from "./excuses.ts";
import type { RecordedSystem } from "./recorded-system.ts";

/** A step that a what-if could not take, or took on a guess. */
export interface StepTrouble {
  failure?: FoldError;
  guess?: Excuse;
}

export function notReplayable(actor: string, seq: number, reason: Sentence): FoldError {
  const setting = `The what-if can't replay ${actor} ${seq < 0 ? "from its start" : `at row ${seq}`}`;
  const details = { machineId: actor, seq };
  return new FoldError({ code: "XSTATE_FOLD_FAILED", setting, reason: `${textOf(reason)}.`, details });
}

function changeTo({ configuration, context, result }: Cursor, keptBefore: unknown): StateChange {
  const { value, status } = configuration;
  const history = historyOf(configuration);
  return { value, status, history, context: patchBetween(keptBefore, keep(context)), result: keep(result) };
}

/** Adds what today's code makes of an event as the actor's next entry, in the place of a record. */
export function addTrial(replay: ActorReplay, trial: Trial, position: number, seq: number): StepTrouble {
  const { actor } = replay;
  const { after, step, error, before, event } = trial;
  const guess = missingInputOf(replay, trial);
  if (error && (guess || !before)) {
    const reason = guess ? ["it ", ...guess.text] : [messageOf(error.cause).replace(/\.$/, "")];
    return { failure: notReplayable(actor.address, seq, reason) };
  }
  const keptBefore = before && actor.keptContext(actor.entries.length - 1);
  const change: StateChange = after ? changeTo(after, keptBefore) : { status: "error", result: keep(error?.cause) };
  actor.add(position, change, before ? event.type : "", step?.microsteps);
  replay.adopt(trial);
  return { guess };
}

export function whatIfDoubts({ recording: { replayed }, replay, actors }: RecordedSystem): ActorDoubt[] {
  if (!replayed) return [];
  const edit = Math.min(...Object.values(replayed));
  const afterEdit = edit < 0 ? 0 : replay.positionOf(edit - 1) + 1;
  const asRecorded = `It is as recorded, since the what-if replays only ${textOf(listOf(Object.keys(replayed)))}.`;
  return actors.flatMap(({ address, firstGuess, machineNote }): ActorDoubt[] => {
    if (!Object.hasOwn(replayed, address))
      return machineNote ? [{ actor: address, from: afterEdit, reason: asRecorded }] : [];
    if (!firstGuess) return [];
    const { position, guess } = firstGuess;
    return [
      { actor: address, from: position, reason: textOf(say`At ${rowLink(replay.seqAt(position))} it ${guess.text}.`) },
    ];
  });
}
