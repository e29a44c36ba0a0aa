import type { Replay } from "../../replay/replay.ts";
import type { SavedChanges, SavedState, SavedStates } from "../../runs/saved-states.ts";
import { deepEqual } from "../../values/equal.ts";
import { keep } from "../../values/kept.ts";
import { type Mask, unmasked } from "../../values/mask.ts";
import { sameJson } from "../../values/patch-between.ts";
import { plural } from "../../values/preview.ts";
import { type CheckResult, checkResult } from "../check/check-result.ts";
import { firstDifference, statesOf } from "../compare/first-difference.ts";
import { loadProblemOf } from "../load-problem.ts";
import { sequenceOf, UnfitPatch } from "./change-log.ts";
import { type ReplayedStates, type SaveOptions, saveStates, whyNoStates } from "./save-states.ts";
import { failureDifference, type PartDifference, partDifferences, sayParts, sayRow } from "./say-difference.ts";

interface SavedMismatch {
  seq: number;
  message: string;
  machine?: string;
  differences?: PartDifference[];
}

export interface StatesCheck {
  result: CheckResult & Pick<SavedMismatch, "machine" | "differences">;
  /** Today's states, where they differ and would make a test in place of the saved ones. */
  today?: SavedStates;
}

interface StatesCheckOptions extends Pick<SaveOptions, "root" | "onProgress"> {
  mask?: Mask;
}

function recordedAt(replay: Replay, machine: string, position: number): SavedState {
  const state = statesOf(replay.timelines.get(machine)).stateAt(position) as SavedState;
  return {
    ...state,
    context: keep(state?.context),
    output: state?.output === undefined ? undefined : keep(state.output),
  };
}

function compareMachine(
  replay: Replay,
  machine: string,
  saved: SavedChanges,
  today: SavedChanges,
  mask: Mask,
): SavedMismatch[] {
  if (sameJson(saved, today)) return [];
  const positionOf = (seq: number): number => replay.positionOf(seq);
  const found = firstDifference(sequenceOf(saved, positionOf), sequenceOf(today, positionOf), replay.rows.length);
  if (!found) return [];
  const { system, timelines } = replay;
  const { a, b } = found;
  const timeline = timelines.get(machine);
  if (!timeline || (!system && !b)) {
    return [{ seq: -1, machine, message: `Today's code has no machine ${machine} in this run.` }];
  }
  if (!system && !a) return [{ seq: -1, machine, message: `The file has no states of the machine ${machine}.` }];
  // A recorded child starts at a later row.
  const position = found.position > 0 || !system ? found.position : timeline.nextChangeAfter(-1);
  const seq = replay.seqAt(position);
  const asRecorded = !a && system?.check(mask);
  if (asRecorded && asRecorded.seq === seq) return [{ seq, machine, message: asRecorded.message }];
  const [expected, actual] = [a, b].map((state) => state ?? recordedAt(replay, machine, position));
  const differences = partDifferences(expected, actual, mask);
  const parts = differences.length > 0 ? ` in ${sayParts(differences)}` : " from the file";
  return [{ seq, machine, differences, message: `${sayRow(seq)}, ${machine} differs${parts}.` }];
}

function compareRenders({ renderFailure: saved }: SavedStates, { renderFailure: today }: SavedStates): SavedMismatch[] {
  if (deepEqual(saved, today)) return [];
  const seq = Math.min(...[saved, today].flatMap((failure) => failure?.seq ?? []));
  const [expected, actual] = [saved, today].map((failure) => (failure?.seq === seq ? failure.message : undefined));
  const differences = [failureDifference("failure", expected, actual)];
  return [{ seq, differences, message: `${sayRow(seq)}, the workflow differs in ${sayParts(differences)}.` }];
}

function firstMismatch(
  replay: Replay,
  saved: SavedStates,
  { states, noCode }: ReplayedStates,
  mask: Mask,
): SavedMismatch | undefined {
  const lost = [...noCode].filter(([machine]) => !saved.unreplayed?.includes(machine));
  const [savedById, todayById] = [new Map(saved.machines), new Map(states.machines)];
  const ofRenders = compareRenders(saved, states);
  // A render that now throws may not get as far as a machine, which is then not what went wrong.
  const hasNewRenderFailure = ofRenders.length > 0 && states.renderFailure !== undefined;
  const ids = new Set([...(hasNewRenderFailure ? [] : savedById.keys()), ...todayById.keys()]);
  const mismatches = [
    ...lost.map(([machine, reason]) => ({ seq: -1, machine, message: `${machine} can't be replayed: ${reason}.` })),
    ...ofRenders,
    ...[...ids].flatMap((id) => compareMachine(replay, id, savedById.get(id) ?? [], todayById.get(id) ?? [], mask)),
  ];
  return mismatches.sort((a, b) => a.seq - b.seq)[0];
}

function compareStates(replay: Replay, saved: SavedStates | undefined, options: StatesCheckOptions): StatesCheck {
  const { root, onProgress, mask = unmasked } = options;
  const run = replay.record.run.id;
  const unchecked = (message: string): CheckResult => checkResult({ run, verdict: "unchecked", message });
  const obstacle = whyNoStates(replay);
  if (obstacle && !saved) return { result: unchecked(`It holds no states, and can't be given any. ${obstacle}`) };
  if (obstacle) {
    const isMissing = loadProblemOf(replay)?.code === "WORKFLOW_MISSING";
    const message = isMissing ? `${obstacle} If it has moved, edit "workflow" in the file's first line.` : obstacle;
    return { result: checkResult({ run, verdict: "differs", seq: -1, message }) };
  }
  const today = saveStates(replay, { wanted: "today", root, asRoot: saved?.projectRoot, onProgress });
  if (!saved) return { result: unchecked("It holds no states to compare."), today: today.states };
  const mismatch = firstMismatch(replay, saved, today, mask);
  if (mismatch) return { result: checkResult({ run, verdict: "differs", ...mismatch }), today: today.states };
  const { unseen, onlyStarts } = replay.system?.check() ?? {};
  if (today.count === 0 || (onlyStarts && saved.machines.length === 0)) {
    return { result: { ...unchecked("None of its rows can be compared with a replay."), unseen: unseen ?? [] } };
  }
  const message = `Today's code gives the same ${plural(today.count, "state")}.`;
  return { result: checkResult({ run, verdict: "matches", message, unseen }, { states: today.count }) };
}

/** Holds today's code to the states that were saved with a run. It matches only where some were compared. */
export function checkStates(replay: Replay, saved: SavedStates | undefined, options: StatesCheckOptions): StatesCheck {
  try {
    return compareStates(replay, saved, options);
  } catch (error) {
    if (!(error instanceof UnfitPatch)) throw error;
    const { seq } = error;
    const message = `${sayRow(seq)}, the file's patch does not fit the context before it.`;
    const result = checkResult({ run: replay.record.run.id, verdict: "unchecked", seq, message });
    return { result, today: saveStates(replay, { wanted: "today", root: options.root }).states };
  }
}
