import type { Run } from "../../../shared/runs/run.ts";

// The library exports this type, so its file must not import the types of SQLite, which users lack.

/** A run of our own store. `actor` is the store's name for `holdsEvents`. */
export interface OwnRun extends Run {
  actor: boolean;
}
