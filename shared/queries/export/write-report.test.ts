import { expect, test } from "vitest";
import { and, assign, not, setup } from "xstate";
import { inProcess, signal, workflowFile } from "../../../e2e/support/in-process.ts";
import { textOf } from "../../values/sentence.ts";
import { storedQueries } from "./stored-queries.ts";

// Each of the machine's functions has `CODE` in its text, and in nothing that it reads or gives.
const machine = setup({ guards: { isOpen: ({ event }) => event.type !== "CODE named" } }).createMachine({
  id: "desk",
  initial: "drafting",
  context: { held: null },
  on: {
    SET: { actions: assign({ held: ({ event }) => (event.type === "CODE assigner" ? null : event.data) }) },
    THROW: {
      guard: ({ event }) => {
        throw new Error(`Refused ${event.data.password}`);
      },
    },
  },
  states: {
    drafting: {
      meta: { smithersTaskId: ({ held }) => (held === "CODE task" ? "a" : "b") },
      on: {
        TRY: { guard: ({ event }) => event.data.password === "CODE inline", target: "review" },
        GO: { guard: and(["isOpen", not(({ event }) => event.type === "CODE nested")]), target: "review" },
      },
    },
    review: { always: { guard: ({ event }) => event.type !== "CODE always", target: "drafting" } },
  },
});

const NAMES = ["SET", "TRY", "GO", "THROW"];
const file = workflowFile({}, (api) => {
  const events = NAMES.map((type) => api.eventReceived(type, null, {}, (data) => ({ type, data })));
  api.useSmithersMachine(machine, { id: "desk", events });
});

async function exported(rows, keepSecrets = false) {
  const { queries } = inProcess(file, { run: { rows } });
  const json = await queries.report({ run: "run", project: "p", paths: [], keepSecrets });
  const stored = storedQueries(JSON.parse(json));
  return { json, live: queries, stored, momentAt: (seq) => stored.moment({ run: "run", seq, opened: {} }) };
}

test.each([false, true])("a report holds no code (keepSecrets: %s)", async (keepSecrets) => {
  const { json, live, momentAt } = await exported(
    [signal("SET", {}), signal("TRY", {}), signal("GO", {})],
    keepSecrets,
  );
  expect(new Set(JSON.stringify(await live.open({ run: "run" })).match(/CODE \w+/g)).size).toBe(5);
  expect(json).not.toMatch(/CODE|=>/);
  const [{ steps }] = (await momentAt(2)).explanation.verdicts;
  expect(textOf(steps[0].text)).toBe("GO [isOpen and not inline guard] in drafting → review");
});

test("a secret is in no part of a report, whatever quotes it", async () => {
  const data = { password: "S3CRET-1", byKey: { "S3CRET-1": { n: 1 } } };
  const rows = [signal("SET", data), signal("TRY", data), signal("note S3CRET-1"), signal("THROW", data)];
  expect((await exported(rows, true)).json).toContain("Refused S3CRET-1");
  const { json } = await exported(rows);
  expect(json).toContain("Refused •••");
  expect(json).not.toContain("S3CRET");
});

test.each(["draft", "drafting", "desk", "updated", "active", "container"])(
  "the secret %j changes nothing but its own value",
  async (word) => {
    const plain = await exported([signal("SET", { token: "zzzz" }), signal("GO", {})]);
    const { json } = await exported([signal("SET", { token: word }), signal("GO", {})]);
    expect(json).toBe(plain.json);
  },
);

test("rows are still found by their group when a secret is one of our own words", async () => {
  const { stored } = await exported([signal("SET", { token: "signal" }), signal("GO", {})]);
  const { groups } = await stored.open({ run: "run" });
  const found = await stored.search({ run: "run", filter: { text: "", fates: [], group: groups[0] } });
  expect([groups, [...found]]).toEqual([["signal GO", "signal SET"], [1]]);
});

test("a row that changes only a secret is still said to change it", async () => {
  const { momentAt } = await exported([signal("SET", { token: "a" }), signal("SET", { token: "b" })]);
  expect((await momentAt(1)).explanation.changes).toEqual([
    { path: "held.token", keys: ["held", "token"], a: '"•••"', b: '"•••"' },
  ]);
});

test("a secret inside a text stays masked in its word diff, and when the text is opened wide", async () => {
  const set = (token, verb) =>
    signal("SET", { token, note: `${"Some words.\n".repeat(50)}${verb} with ${token} today.` });
  const { stored, momentAt, json } = await exported([
    set("hunter-one-1234", "Log in"),
    set("hunter-two-5678", "Sign up"),
  ]);
  const { words } = (await momentAt(1)).explanation.changes.find(({ path }) => path === "held.note");
  expect(words.pieces.slice(-3).map(({ text }) => text)).toEqual(["Log in", "Sign up", " with ••• today."]);
  const whole = await stored.wholeValue({ run: "run", seq: 1, path: ["context", "held", "note"] });
  expect(whole.text).toMatch(/^Some words\.\n.*Sign up with ••• today\.$/s);
  expect(json).not.toMatch(/hunter|one-1234|two-5678/);
});

test("a value under a masked key is not said to be initial", async () => {
  const { momentAt } = await exported([signal("SET", { token: "t0ken-one", "t0ken-one": 1 })]);
  const [held] = (await momentAt(0)).state.context.children;
  expect(held.children.map(({ key, setAt }) => [key, setAt])).toEqual([
    ["token", 0],
    ["•••", undefined],
  ]);
});

test("a value that the page cuts can be copied whole", async () => {
  const list = Array.from({ length: 150 }, (_, index) => index);
  const { stored, momentAt } = await exported([signal("SET", { list })]);
  const [node] = (await momentAt(0)).payload.children;
  expect([node.children.length, node.size]).toEqual([100, 150]);
  expect(JSON.parse(await stored.valueText({ run: "run", seq: 0, path: ["payload", "list"] }))).toEqual(list);
});
