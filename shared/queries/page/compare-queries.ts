import * as z from "zod/mini";
import { compare as compareReplays } from "../../analysis/compare/compare.ts";
import { changesOf } from "../../values/differences.ts";
import { MOMENT, query } from "../query.ts";
import { valuesAt } from "../views/moment.ts";

const MOST_CHANGES = 500;

export const compare = query({ a: z.string(), b: z.string() }, async (context, { a, b }) => {
  const [left, right] = await Promise.all([context.replay(a), context.replay(b)]);
  return compareReplays(left, right);
});

/** How context and payload differ between a moment of one run and a moment of another. */
export const compareAt = query({ a: z.object(MOMENT), b: z.object(MOMENT) }, async (context, { a, b }) => {
  const sides = [await context.find(a), await context.find(b)];
  const [left, right] = sides.map(({ replay, timeline, position }) => valuesAt(replay, timeline, position));
  const bothAtRows = sides.every(({ position }) => position > 0);
  return {
    context: changesOf(left.context ?? {}, right.context ?? {}, MOST_CHANGES),
    payload: bothAtRows ? changesOf(left.payload, right.payload, MOST_CHANGES) : [],
  };
});
