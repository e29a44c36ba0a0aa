import { expect, test } from "vitest";
import { createActor, createMachine } from "xstate";
import { inProcess, signal } from "../../e2e/support/in-process.ts";
import { countsUpTo } from "./visits.ts";

test("the counts at each position are the entries that a live actor has made by then", async () => {
  const entries = {};
  const counted = (id) => () => {
    entries[id] = (entries[id] ?? 0) + 1;
  };
  const define = (entry) =>
    createMachine({
      id: "m",
      initial: "a",
      entry: entry("m"),
      states: {
        a: { entry: entry("m.a"), on: { GO: "b", AGAIN: { target: "a", reenter: true }, ROUND: "through" } },
        through: { entry: entry("m.through"), always: "a" },
        b: { entry: entry("m.b"), on: { GO: "a" } },
      },
    });
  const types = ["GO", "AGAIN", "GO", "AGAIN", "ROUND", "ROUND", "GO", "GO"];
  const machine = define(() => []);
  const { queries } = inProcess(() => ({ machine }), { run: { rows: types.map((type) => signal(type)) } });
  const [{ visits }] = (await queries.open({ run: "run" })).machines;

  const actor = createActor(define(counted)).start();
  expect({ ...countsUpTo(visits, 0).states }).toEqual(entries);
  for (const [index, type] of types.entries()) {
    actor.send({ type });
    expect({ ...countsUpTo(visits, index + 1).states }).toEqual(entries);
  }
});
