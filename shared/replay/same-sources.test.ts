import { expect, test } from "vitest";
import { taskOutput } from "../fold/sources.ts";
import { sameSources } from "./same-sources.ts";

const inTwoRenders = (makeMapper) => ["a", "b"].map((name) => [taskOutput("vote", {}, makeMapper(name))]);

test.each([
  ["no parameter", () => () => ({ type: "GO" })],
  [
    "its parameters",
    () =>
      (row, { seq }) => ({ type: "GO", name: row.name, seq }),
  ],
  ["an inner function's parameters", () => (row) => row.items.map((item) => ({ type: "GO", item }))],
])("a mapper that uses %s is the same in every render", (_, makeMapper) => {
  expect(sameSources(...inTwoRenders(makeMapper))).toBe(true);
});

test.each([
  ["in shorthand", (name) => () => ({ type: "GO", name })],
  ["as a computed key", (name) => (row) => ({ type: "GO", value: row[name] })],
  [
    "as a default",
    (name) =>
      ({ who = name }) => ({ type: "GO", who }),
  ],
  ["beside an inner parameter of that name", (name) => (row) => ({ type: name, all: row.all.map((name) => name) })],
  // biome-ignore lint/suspicious/noAssignInExpressions: the assignment is the case.
  ["as the start of a count", (name) => (row) => ({ type: "GO", name: (name += row.name) })],
  ["by binding", (name) => ((type) => ({ type })).bind(null, name)],
])("a mapper that uses the render's value %s may differ", (_, makeMapper) => {
  expect(sameSources(...inTwoRenders(makeMapper))).toBe(false);
});
