import { FoldError } from "../../fold/fold-error.ts";
import type { StateChange, StateNote } from "../../machine/recording.ts";
import { type Cursor, historyOf } from "../../machine/xstate/configuration.ts";
import type { ActorDoubt } from "../../replay/actor-system.ts";
import { messageOf } from "../../values/error.ts";
import { keep } from "../../values/kept.ts";
import { patchBetween } from "../../values/patch-between.ts";
import { listOf, rowLink, type Sentence, say, textOf } from "../../values/sentence.ts";
import type { ActorReplay, Trial } from "./actor-replay.ts";
import { CHANGED_IN_PLACE, COMPARED_IDENTITY, CRASHED_OUTSIDE, type Excuse } from "./excuses.ts";
import { identityEffectOf } from "./identity.ts";
import { missingInputOf } from "./missing-input.ts";
import type { RecordedActor } from "./recorded-actor.ts";
import type { RecordedSystem } from "./recorded-system.ts";
import { hasEffectsOutside } from "./step-actions.ts";

/** A step that a what-if could not take, or took on a guess. */
export interface StepTrouble {
  failure?: FoldError;
  guess?: Excuse;
}

const SET_FROM_OUTSIDE: Excuse = {
  brief: "had its state set from outside",
  text: say`was given a state by no event of its own, as after lost rows or from a snapshot, and a replay can't follow that`,
};

export function notReplayable(actor: string, seq: number, reason: Sentence): FoldError {
  const setting = `${actor} can't be replayed ${seq < 0 ? "from its start" : `at row ${seq}`}`;
  const details = { machineId: actor, seq };
  return new FoldError({ code: "XSTATE_FOLD_FAILED", setting, reason: `${textOf(reason)}.`, details });
}

function changeTo({ configuration, context, result }: Cursor, keptBefore: unknown): StateChange {
  const { value, status } = configuration;
  const history = historyOf(configuration.template);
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

/** Replays the actor's row. `recorded` is what the row did when it really came. */
export function addRow(replay: ActorReplay, position: number, seq: number, recorded: StateChange = {}): StepTrouble {
  const { before, event } = replay.inputsOfRow(replay.actor.entries.length - 1, position);
  // Code that asks for identity is nearly always given the very object.
  const shared = before && identityEffectOf({ before, event })?.shared;
  const trial = replay.tryStep(position, shared ?? { before, event });
  const trouble = addTrial(replay, trial, position, seq);
  if (trouble.failure || trouble.guess) return trouble;
  if (shared) return { guess: COMPARED_IDENTITY };
  const hasCrashed = recorded.status === "error";
  if (trial.error || !(hasCrashed || recorded.inPlace) || !hasEffectsOutside(replay, trial)) return {};
  return { guess: hasCrashed ? CRASHED_OUTSIDE : CHANGED_IN_PLACE };
}

/** A replayed child is still stopped, and started again, where its parent did so. No other note holds for a replayed actor. */
export function addNoteToReplayed(actor: RecordedActor, position: number, { state }: StateNote): StepTrouble {
  const { status } = actor.last.configuration;
  const isSwitch =
    (status === "active" && state.status === "stopped") || (status === "stopped" && state.status === "active");
  if (actor.parent && isSwitch) actor.add(position, { status: state.status });
  const setsState = state.value !== undefined || state.context !== undefined;
  return setsState && status === "active" ? { guess: SET_FROM_OUTSIDE } : {};
}

/** Each actor's earliest doubt. */
export function whatIfDoubts({ recording: { replayed }, replay, actors }: RecordedSystem): ActorDoubt[] {
  if (!replayed) return [];
  const edited = Object.keys(replayed);
  const afterEditsTo = (addresses: string[]): number => {
    const seq = Math.min(...addresses.map((address) => replayed[address]));
    return seq < 0 ? 0 : replay.positionOf(seq - 1) + 1;
  };
  const asRecorded = {
    from: afterEditsTo(edited),
    reason: `It is as recorded, since Foldback replays only ${textOf(listOf(edited))}.`,
  };

  function doubtsOfReplayed({ address, firstGuess }: RecordedActor): Omit<ActorDoubt, "actor">[] {
    const doubts: Omit<ActorDoubt, "actor">[] = [];
    if (firstGuess) {
      const { position, guess } = firstGuess;
      doubts.push({ from: position, reason: textOf(say`At ${rowLink(replay.seqAt(position))} it ${guess.text}.`) });
    }
    const others = edited.filter((other) => other !== address);
    if (others.length > 0) {
      const reason = `It takes its recorded events, whatever the edits to ${textOf(listOf(others))} would change in them.`;
      doubts.push({ from: afterEditsTo(others), reason });
    }
    return doubts.sort((a, b) => a.from - b.from);
  }

  return actors.flatMap((actor): ActorDoubt[] => {
    const [doubt] = edited.includes(actor.address) ? doubtsOfReplayed(actor) : [asRecorded];
    return doubt && actor.machineNote ? [{ actor: actor.address, ...doubt }] : [];
  });
}
