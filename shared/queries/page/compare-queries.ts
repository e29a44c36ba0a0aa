import * as z from "zod/mini";
import { compare as compareReplays } from "../../analysis/compare/compare.ts";
import { changesOf } from "../../values/changes.ts";
import { differingLines } from "../../values/fields-line.ts";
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
  const [stateOfA, stateOfB] = sides.map(({ timeline, position }) => timeline?.configurationAt(position));
  const bothAtRows = sides.every(({ position }) => position > 0);
  return {
    /** A run has none where it lacks the machine, or that has yet to start or has failed. */
    hasState: { a: stateOfA !== undefined, b: stateOfB !== undefined },
    context: changesOf(left.context ?? {}, right.context ?? {}),
    payload: bothAtRows ? changesOf(left.payload, right.payload) : [],
  };
});

/** For rows that face each other, by their indexes: what tells their payloads apart, on a line for each. */
export const comparePairs = query(
  { a: z.string(), b: z.string(), pairs: z.array(z.object({ a: z.number(), b: z.number() })) },
  async (context, { a, b, pairs }) => {
    const [left, right] = await Promise.all([context.replay(a), context.replay(b)]);
    return pairs.map((pair) => differingLines(left.rows[pair.a]?.payload, right.rows[pair.b]?.payload));
  },
);
