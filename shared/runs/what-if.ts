import * as z from "zod/mini";

const NEW_ROW = z.discriminatedUnion("kind", [
  z.object({
    kind: z.literal("signal"),
    signalName: z.string(),
    correlationId: z.nullable(z.string()),
    payload: z.unknown(),
  }),
  z.object({
    kind: z.literal("output"),
    table: z.string(),
    nodeId: z.string(),
    iteration: z.number(),
    payload: z.unknown(),
  }),
]);

/** The one change that a what-if makes to its parent. `after` is a seq, or -1 for the start. */
export const EDIT = z.discriminatedUnion("op", [
  z.object({ op: z.literal("insert"), after: z.number(), row: NEW_ROW }),
  z.object({ op: z.literal("replace"), seq: z.number(), payload: z.unknown() }),
  z.object({ op: z.literal("drop"), seq: z.number() }),
  z.object({ op: z.literal("move"), seq: z.number(), after: z.number() }),
  z.object({ op: z.literal("input"), input: z.unknown() }),
]);

export type Edit = z.output<typeof EDIT>;

export interface WhatIf {
  parent: string;
  label?: string;
  edit: Edit;
  /** Whether the parent's rows after the edit are kept. */
  keepLater: boolean;
}
