import { describe, expect, test, vi } from "vitest";
import { assign, createMachine, setup } from "xstate";
import { inProcess, signal, workflowFile } from "../../../e2e/support/in-process.ts";
import { recordedWith } from "../../../e2e/support/recorded-with.ts";
import { Censor } from "../export/censor.ts";
import { maskAnswer } from "./mask-answer.ts";

/** Longer than any preview. Every part of it has a `Zq`. */
const LONG = Array.from({ length: 80 }, (_, n) => `Zq${n}`).join("");

const machine = createMachine({
  id: "auth",
  initial: "token",
  context: ({ input }) => ({ held: null, copy: input?.note ?? "", bytes: null }),
  on: {
    SET: { actions: assign({ held: ({ event }) => event.data }) },
    COPY: {
      actions: assign(({ context }) => ({
        copy: `${context.copy} then ${context.held.password}`,
        bytes: new TextEncoder().encode(context.held.password),
      })),
    },
    TRY: { guard: ({ context }) => context.copy === "never", target: ".open" },
    THROW: {
      guard: ({ context }) => {
        throw new Error(`Refused ${context.held.password}`);
      },
    },
  },
  states: { token: { initial: "asked", states: { asked: {} } }, open: {} },
});
const file = workflowFile({}, (api, ctx) => {
  const events = ["SET", "COPY", "TRY", "THROW"].map((type) =>
    api.eventReceived(type, null, {}, (data) => ({ type, data })),
  );
  api.useSmithersMachine(machine, { id: "auth", events, input: ctx.input });
});

const rows = [
  signal("SET", { password: LONG, apiKey: "Zq1" }),
  signal("COPY"),
  signal("TRY"),
  signal("SET", { password: "Zq-other-9", apiKey: "Zq2" }),
];
const RUNS = {
  run: { rows, input: { note: `see ${LONG}`, secret: "Zq3" }, label: `for ${LONG}` },
  early: { rows: rows.slice(0, 3), input: { note: "none", secret: "Zq4" } },
  thrown: { rows: [rows[0], signal("THROW")] },
};
const PAGE = { offset: 0, limit: 10 };

test.each([
  ["agentRuns", PAGE],
  ["agentState", { run: "run" }],
  ["agentState", { run: "run", seq: -1 }],
  ["agentState", { run: "run", path: ["held", "apiKey"] }],
  ["agentState", { run: "run", path: ["held", "password", 3] }],
  ["agentState", { run: "thrown" }],
  ["agentTrace", { run: "run", limit: 10 }],
  ["agentTrace", { run: "run", from: 1, limit: 2 }],
  ["agentWhy", { run: "thrown" }],
  ["agentDiff", { a: "run", b: "early" }],
  ["agentWhatIf", { run: "run", drop: 3 }],
  ["agentWhatIf", { run: "run", signal: "TRY" }],
  ["agentWhatIf", { run: "early", signal: "THROW" }],
])("%s %j shows no part of a secret", async (name, input) => {
  const answer = await inProcess(file, RUNS).queries[name](input);
  expect(answer).toContain("•••");
  expect(answer).not.toMatch(/Zq|90,113/);
});

test("nor does an error that lists runs", async () => {
  const { message } = await inProcess(file, RUNS)
    .queries.agentWhy({ run: "ru n" })
    .catch((error) => error);
  expect(message).toContain("run  (for •••)");
});

test("a machine and a state keep names that would announce a secret", async () => {
  const { machines } = JSON.parse(await inProcess(file, RUNS).queries.agentState({ run: "run" }));
  expect(machines.auth).toMatchObject({ value: { token: "asked" }, status: "active" });
});

test("a trace says that a secret has changed", async () => {
  const { machines } = JSON.parse(await inProcess(file, RUNS).queries.agentTrace({ run: "run", from: 2, limit: 10 }));
  expect(machines.auth[1].changes).toEqual([
    { op: "set", path: ["held", "password"], value: "•••" },
    { op: "set", path: ["held", "apiKey"], value: "•••" },
  ]);
});

test("a value is masked from when a new row names it as a secret", async () => {
  const first = signal("SET", { plain: "Zq-named-later" });
  const { queries, source } = inProcess(file, { run: { rows: [first] } });
  expect(await queries.agentState({ run: "run" })).toContain("Zq-named-later");
  source.put("run", { rows: [first, signal("unread", { token: "Zq-named-later" })] });
  expect(JSON.parse(await queries.agentState({ run: "run" }))).toMatchObject({
    seq: 1,
    machines: { auth: { context: { held: { plain: "•••" } } } },
  });
});

test("a what-if refuses a payload that has a mask in it", async () => {
  const asked = inProcess(file, RUNS).queries.agentWhatIf({ run: "run", edit: 0, payload: { password: "•••" } });
  await expect(asked).rejects.toThrow("stands for a masked secret");
});

test("a recording's addresses, crash and check are masked, and a masked address can be asked for", async () => {
  const child = createMachine({ context: ({ input }) => input });
  const withCopy = (copy) =>
    setup({ actors: { child } }).createMachine({
      id: "app",
      context: { copy: "" },
      on: {
        ADD: {
          actions: assign(({ spawn, event }) => {
            spawn("child", { id: `user-${event.token}`, input: { n: event.n } });
            return { copy: copy(event.token) };
          }),
        },
        BREAK: {
          actions: ({ event }) => {
            throw new Error(`Refused ${event.token}`);
          },
        },
      },
    });
  const drive = (actor) => {
    for (const n of [1, 2]) actor.send({ type: "ADD", token: `${LONG}${n}`, n });
    actor.send({ type: "BREAK", token: LONG });
  };
  const today = [withCopy((token) => `now ${token}`), child];
  const { queries } = await recordedWith(
    withCopy((token) => token),
    drive,
    { today },
  );
  const answers = [
    await queries.agentWhy({ run: "run" }),
    await queries.agentCheck(PAGE),
    await queries.agentTrace({ run: "run", limit: 10 }),
    await queries.agentState({ run: "run", machine: "app/user-••• 2" }),
  ];
  for (const answer of answers) expect(answer).toMatch(/^(?!.*Zq).*•••/);
  expect(JSON.parse(answers[3]).machines).toMatchObject({ "app/user-••• 2": { context: { n: 2 } } });
});

test.each([
  [`send --data '{"note":"Zq-12345"}'`, "Zq-12345"],
  [`send --data '{"note":"Zq'\\''s-1234"}'`, "Zq's-1234"],
  [`send --data $'Zq\\302\\205-1234'`, "Zq\u0085-1234"],
])("the command %s is withheld", (command, password) => {
  const censor = new Censor();
  censor.learn({ password });
  const suggestions = [{ command }, { template: command }, { command: "resume run" }];
  const withheld = { commandWithheld: expect.stringContaining("holds a secret") };
  expect(maskAnswer({ suggestions }, censor)).toEqual({ suggestions: [withheld, withheld, { command: "resume run" }] });
});

test.each([
  ["bytes", (text) => new TextEncoder().encode(text)],
  ["a list of numbers", (text) => [...Buffer.from(text)]],
  ["a buffer's JSON", (text) => Buffer.from(text).toJSON()],
])("a secret in %s that differs is not spelled out", async (_, encode) => {
  const holder = createMachine({
    id: "holder",
    context: { held: encode("") },
    on: { SET: { actions: assign({ held: ({ event }) => encode(event.password) }) } },
  });
  const drive = (actor) => ["first-secret", "Other"].map((password) => actor.send({ type: "SET", password }));
  const { queries } = await recordedWith(holder, drive);
  const { context } = JSON.parse(await queries.agentWhatIf({ run: "run", drop: 1 })).machines.holder;
  expect(context).toHaveLength(1);
  expect(JSON.stringify(context)).toMatch(/^\D*•••\D*$/);
});

describe.each([
  ["a name beside it", (word) => ({ name: "password", value: word.slice(0, 3) })],
  ["a name beside its holder", (word) => ({ name: "password", value: { short: word.slice(0, 3) } })],
  ["a name before it", (word) => ["--password", word.slice(0, 3)]],
  ["the text of its bytes", (word) => ({ bytes: [...Buffer.from(word)], password: word })],
  ["the name of the same bytes", (word) => ({ bytes: [...Buffer.from(word)], password: [...Buffer.from(word)] })],
])("a secret that is known only by %s", (_, hold) => {
  const [first, second] = ["Zq1-one-Zq", "xyw_two_xy"].map(hold);
  /** Either word, or the number of a letter of theirs. */
  const LEAK = /Zq|xyw|\b(90|113|120|121)\b/;
  const holding = (take) =>
    createMachine({
      id: "m",
      context: { held: first },
      on: {
        SET: { actions: assign({ held: ({ event }) => take(event) }) },
        TRY: { guard: ({ context }) => (context.held.value?.short ?? context.held.value) === "no", actions: [] },
      },
    });
  const holder = holding(({ held }) => held);
  const runs = {
    a: { holdsEvents: true, rows: [signal("SET", { held: second }), signal("TRY")], input: { held: first } },
    b: { holdsEvents: true, rows: [], input: { held: second } },
  };

  test.each([
    ["agentDiff", { a: "a", b: "b" }],
    ["agentWhatIf", { run: "a", drop: 0 }],
    ["agentWhatIf", { run: "b", signal: "SET", payload: { held: second } }],
    ["agentTrace", { run: "a", limit: 10 }],
  ])("is not shown by %s %j", async (name, input) => {
    const answer = await inProcess(() => ({ holder }), runs).queries[name](input);
    expect(answer).toContain("•••");
    expect(answer).not.toMatch(LEAK);
  });

  test("is not shown by the check of a recording", async () => {
    const drive = (actor) => actor.send({ type: "SET", held: second });
    const { queries } = await recordedWith(holder, drive, { today: [holding(() => first)] });
    const [{ verdict, message }] = JSON.parse(await queries.agentCheck(PAGE)).runs;
    expect([verdict, message]).toEqual(["differs", expect.stringContaining("•••")]);
    expect(message).not.toMatch(LEAK);
  });
});

test("a later page of a check replays only the runs that have changed", async () => {
  const { queries, source } = inProcess(file, { a: RUNS.early, b: RUNS.early, c: RUNS.early });
  const readRun = vi.spyOn(source, "readRun");
  const readFor = async (offset) => {
    readRun.mockClear();
    const [{ run }] = JSON.parse(await queries.agentCheck({ offset, limit: 1 })).runs;
    return [...new Set(readRun.mock.calls.map(([id]) => id))].filter((id) => id !== run);
  };
  expect(await readFor(0)).toHaveLength(2);
  expect(await readFor(1)).toEqual([]);
  source.put("b", RUNS.run);
  expect(await readFor(2)).toEqual(["b"]);
});
