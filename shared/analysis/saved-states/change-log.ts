import type { SavedChange, SavedChanges, SavedState } from "../../runs/saved-states.ts";
import { applyPatch } from "../../values/patch.ts";
import { patchBetween, sameJson } from "../../values/patch-between.ts";
import type { StateSequence } from "../compare/first-difference.ts";

/** Turns one machine's states into changes. */
export class ChangeLog {
  readonly changes: SavedChanges = [];
  private last: Partial<SavedState> = {};

  /** What `state` lacks stays as it was. */
  add(seq: number, { value, status, context, output, failure }: Partial<SavedState>): void {
    const { last } = this;
    const change: SavedChange = {};
    if (value !== undefined && !sameJson(value, last.value)) change.value = value;
    if (status !== last.status) change.status = status;
    if (context !== undefined && last.context === undefined) {
      change.context = context;
    } else if (context !== undefined) {
      const patch = patchBetween(last.context, context);
      if (patch.length > 0) change.patch = patch;
    }
    if (output !== undefined && last.output === undefined) change.output = output;
    if (failure !== undefined && last.failure === undefined) change.failure = failure;
    if (Object.keys(change).length > 0) this.changes.push([seq, change]);
    this.last = { value: value ?? last.value, status, context: context ?? last.context, output, failure };
  }
}

/** Thrown where a patch does not fit the context before it, as after a careless edit. */
export class UnfitPatch {
  constructor(readonly seq: number) {}
}

function stateAfter(before: SavedState | undefined, [seq, { patch, ...change }]: SavedChanges[number]): SavedState {
  const state = { ...before, ...change } as SavedState;
  try {
    return patch ? { ...state, context: applyPatch(state.context, patch) } : state;
  } catch {
    throw new UnfitPatch(seq);
  }
}

/** The states that the changes lead to. */
export function sequenceOf(changes: SavedChanges, positionOf: (seq: number) => number): StateSequence {
  let taken = 0;
  let state: SavedState | undefined;
  const nextPosition = (): number =>
    taken < changes.length ? positionOf(changes[taken][0]) : Number.POSITIVE_INFINITY;
  return {
    stateAt(position) {
      while (nextPosition() <= position) state = stateAfter(state, changes[taken++]);
      return state;
    },
    nextChangeAfter: nextPosition,
  };
}
