import type { MachineEvent } from "../machine/event.ts";
import type { Step } from "../machine/step.ts";
import type { Cursor } from "../machine/xstate/configuration.ts";
import type { FoldError } from "./fold-error.ts";

/** A fold's events, and what has been computed from them. */
export interface FoldProgress {
  readonly events: MachineEvent[];
  readonly seqs: number[];
  readonly steps: Step[];
  failure: FoldError | null;
}

/** Where a fold's events came from. */
export interface EventSupply {
  /** The same events as new objects, mapped from the rows again. */
  mapAgain(): MachineEvent[];
  /** Whether the events with these indexes, up to but without `to`, are still as they were mapped. */
  areIntact(from: number, to: number): boolean;
}

/** One way to compute a fold's steps, and to come back to any of them. */
export interface FoldMethod {
  /** Adds steps until there are `count`, the machine has finished, or the fold has failed. */
  grow(count: number): void;
  /** `count` is at most the number of steps, here and below. */
  cursorAt(count: number): Cursor;
  /** The same, only to be looked at. A method has this where it can make such a cursor more cheaply. */
  viewAt?(count: number): Cursor;
  /** What the event with that index changed in place, where the fold has not noted that for each one. */
  changedBy?(index: number): string | undefined;
  /** Gives a function that moves on from `count`. What it gives is to be looked at, until its next call. */
  walker(count: number): (to: number) => Cursor;
  /** Forgets what came after `count` steps. */
  truncate(count: number): void;
  /** How many events a seek to `count` skips. */
  skippedBefore(count: number): number;
}

/** Thrown where a fold finds that someone has changed, in place, a value that it handed out and still needs. */
export class ChangedOutside {}
