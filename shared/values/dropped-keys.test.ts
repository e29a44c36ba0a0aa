import { expect, test } from "vitest";
import { z } from "zod";
import { droppedKeys } from "./dropped-keys.ts";

const item = z.object({ name: z.string().optional() });

test.each([
  ["an unknown key", item, { nmae: "x" }, [["nmae"]]],
  ["one in a list", z.object({ items: z.array(item) }), { items: [{}, { nmae: null }] }, [["items", 1, "nmae"]]],
  [
    "another option's key",
    z.union([z.object({ a: z.number() }), z.object({ b: z.number() })]),
    { a: 1, b: 2 },
    [["b"]],
  ],
  ["one beside a random default", z.object({ id: z.number().default(Math.random) }), { di: 1 }, [["di"]]],
  ["a loose object's", z.looseObject({}), { any: 1 }, []],
  ["a renamed key", z.object({ a: z.any() }).transform(({ a }) => ({ b: a })), { a: 1 }, []],
  ["a flag that a transform reads", z.object({ on: z.boolean().optional() }).transform(() => ({})), { on: false }, []],
  ["a rejected value's", item, { name: 1, nmae: 1 }, []],
])("%s", (_, schema, value, dropped) => {
  expect(droppedKeys(schema, value)).toEqual(dropped);
});
