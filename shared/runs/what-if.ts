import * as z from "zod/mini";
import type { RowKey } from "./row.ts";
import type { Run } from "./run.ts";

export const NEW_ROW = z.discriminatedUnion(
  "kind",
  [
    z.object({
      kind: z.literal("signal"),
      signalName: z.string(),
      correlationId: z.nullable(z.string()),
      actor: z.optional(z.string()),
      payload: z.unknown(),
    }),
    z.object({
      kind: z.literal("output"),
      table: z.string(),
      nodeId: z.string(),
      iteration: z.number(),
      payload: z.unknown(),
    }),
  ],
  'a row must be an object, and its kind must be "signal" or "output"',
);

/** The one change that a what-if makes to its parent. `after` is a seq, or -1 for the start. */
export const EDIT = z.discriminatedUnion(
  "op",
  [
    z.object({ op: z.literal("insert"), after: z.number(), row: NEW_ROW }),
    z.object({ op: z.literal("replace"), seq: z.number(), payload: z.unknown() }),
    z.object({ op: z.literal("drop"), seq: z.number() }),
    z.object({ op: z.literal("move"), seq: z.number(), after: z.number() }),
    // The rows up to `after` stay even where the later ones don't. Without it, every row is a later one.
    z.object({ op: z.literal("input"), input: z.unknown(), after: z.optional(z.number()) }),
  ],
  "edit must be an object, and edit.op must be insert, replace, drop, move or input",
);

export type Edit = z.output<typeof EDIT>;

export const WHAT_IF = z.object({
  parent: z.string("parent must be a run's id"),
  label: z.nullish(z.string()),
  edit: EDIT,
  /** Whether the parent's rows after the edit are kept. */
  keepLater: z.boolean(),
});

export type WhatIf = z.output<typeof WHAT_IF>;

/** The actor of a recording that an edit is about. A new input goes to the root, as does a row that names no actor. */
export function actorOfEdit(edit: Edit, run: Run, rows: (RowKey & { seq: number })[]): string {
  const root = run.machine ?? "";
  if (edit.op === "input") return root;
  const row = edit.op === "insert" ? edit.row : rows.find(({ seq }) => seq === edit.seq);
  return (row?.kind === "signal" ? row.actor : undefined) ?? root;
}
