import * as z from "zod/mini";
import { compare as compareReplays } from "../../analysis/compare/compare.ts";
import { changesOf } from "../../values/differences.ts";
import { MOMENT, ONLY_MACHINE, query } from "../query.ts";
import { valuesAt } from "../views/moment.ts";

export const compare = query({ a: z.string(), b: z.string(), ...ONLY_MACHINE }, async (context, { a, b, machine }) => {
  const [left, right] = await Promise.all([context.replay(a), context.replay(b)]);
  return compareReplays(left, right, machine);
});

/** How context and payload differ between a moment of one run and a moment of another. */
export const compareAt = query({ a: z.object(MOMENT), b: z.object(MOMENT) }, async (context, { a, b }) => {
  const sides = [await context.find(a), await context.find(b)];
  const [left, right] = sides.map(({ replay, timeline, position }) => valuesAt(replay, timeline, position));
  const bothAtRows = sides.every(({ position }) => position > 0);
  return {
    context: changesOf(left.context ?? {}, right.context ?? {}),
    payload: bothAtRows ? changesOf(left.payload, right.payload) : [],
  };
});
