import * as z from "zod/mini";
import type { QueryContext } from "./context.ts";

// zod/mini has no messages of its own, which keeps the worker small and quick to start.

/** One question that can be asked. Its input and its answer are plain data. */
export interface Query<Input extends z.ZodMiniType = z.ZodMiniType, Answer = unknown> {
  input: Input;
  answer(context: QueryContext, input: z.output<Input>): Promise<Answer>;
}

export function query<Shape extends z.core.$ZodLooseShape, Answer>(
  shape: Shape,
  answer: Query<z.ZodMiniObject<Shape, z.core.$strip>, Answer>["answer"],
): Query<z.ZodMiniObject<Shape, z.core.$strip>, Answer> {
  return { input: z.object(shape), answer };
}

/** A run, by its id. `findRun` turns any other name into one. */
export const RUN = { run: z.string() };

/** Without `machine`, the run's first; with null, none. */
export const MACHINE = { ...RUN, machine: z.nullish(z.string()) };

/** Without `seq`, the last row. -1 is the start. */
export const MOMENT = { ...MACHINE, seq: z.optional(z.number()) };

/** For a command that shows every machine unless it is given one. */
export const ONLY_MACHINE = { machine: z.optional(z.string()) };

export type MachineAddress = z.output<z.ZodMiniObject<typeof MACHINE>>;
export type MomentAddress = z.output<z.ZodMiniObject<typeof MOMENT>>;
