import type { NewRow } from "./row.ts";

export type Edit =
  | { op: "insert"; after: number; row: NewRow }
  | { op: "replace"; seq: number; payload: unknown }
  | { op: "drop"; seq: number }
  | { op: "move"; seq: number; after: number }
  | { op: "input"; input: unknown };

export interface WhatIf {
  parent: string;
  label?: string;
  edit: Edit;
  /** Whether the parent's rows after the edit are kept. */
  keepLater: boolean;
}
