import { expect, test } from "vitest";
import { assign, createMachine } from "xstate";
import { inProcess, signal } from "../../../e2e/support/in-process.ts";

const region = (event, to) => ({ initial: "idle", states: { idle: { on: { [event]: to } }, [to]: {} } });
const machine = createMachine({
  context: { revision: 0 },
  initial: "preparing",
  on: { NOTE: { actions: assign({ revision: 1, note: "late" }) } },
  states: {
    preparing: {
      type: "parallel",
      on: { STOP: "idle" },
      states: { notes: region("DRAFT", "inReview"), checks: region("PASS", "green") },
    },
    idle: {},
  },
});
const rows = ["DRAFT", "PASS", "NOTE", "STOP"].map((name) => signal(name));
const { queries } = inProcess(() => ({ machine }), { run: { rows } });
const where = (expression) => queries.seqWhere({ run: "run", expression });

test.each([
  ['matches("preparing.notes.inReview")', 0],
  ['matches("notes.inReview")', 0],
  ['matches("green")', 1],
  ['matches("notes.inReview, checks.green")', 1],
  ['matches({ preparing: { checks: "green" } })', 1],
  // A whole path is not taken for the end of a longer one.
  ['matches("idle")', 3],
  ['context.note === "late"', 2],
  ["context.note === undefined", -1],
  ["context.revision > 1", null],
])("%s first holds at %s", async (expression, seq) => {
  expect(await where(expression)).toEqual({ seq, unknownPaths: [] });
});

test("a path that no row has is named, whether or not the expression holds", async () => {
  expect(await where("context.revison > 0")).toEqual({ seq: null, unknownPaths: ["context.revison"] });
  expect(await where("context.revison !== 0")).toEqual({ seq: -1, unknownPaths: ["context.revison"] });
  await expect(where("context.revison.major")).rejects.toThrow("none has context.revison");
});

test("a state that the machine lacks is named", async () => {
  await expect(where('matches("notes.inRevue")')).rejects.toThrow("doesn't have: notes.inRevue");
});
