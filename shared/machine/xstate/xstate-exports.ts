import type * as XState from "xstate";

/** What we need of the copy of XState that made a user's machine. */
export const XSTATE_EXPORTS = [
  "StateMachine",
  "StateNode",
  "and",
  "assign",
  "createActor",
  "enqueueActions",
  "initialTransition",
  "raise",
  "stateIn",
  "transition",
] as const;

export type XStateExports = Pick<typeof XState, (typeof XSTATE_EXPORTS)[number]>;
