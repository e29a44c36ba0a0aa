import { expect, test } from "vitest";
import { inProcess, signal, workflowFile } from "../../../e2e/support/in-process.ts";
import { draft, like, reviewMachine, reviewWorkflow, revise, ship } from "../../../e2e/support/review-workflow.ts";

const compared = (a, b) => inProcess(reviewWorkflow(), { a, b }).queries.compare({ a: "a", b: "b" });

test("equal rows never differ, whenever they were written", async () => {
  const comparison = await compared({ rows: [draft(0), ship] }, { rows: [draft(0), { ...ship, at: 99 }] });
  expect(comparison).toMatchObject({ firstDifferentRow: null, machines: { review: { firstDifferentState: null } } });
  expect(comparison.message).toBe("The same rows. The states never differ. Each ended in shipped.");
});

test("the states part at the first row that matters, and the ends are compared", async () => {
  const a = { rows: [draft(0), signal("noise"), ship] };
  const b = { rows: [draft(0), signal("other"), revise] };
  const { firstDifferentRow, machines, message } = await compared(a, b);
  expect(firstDifferentRow).toBe(1);
  expect(machines.review).toEqual({
    firstDifferentState: 2,
    meetAgain: null,
    firstDifferentValue: 2,
    context: [{ path: "round", a: 0, b: 1 }],
  });
  expect(message).toContain("A ended in shipped; B waits in drafting");
});

test("runs that take the same rows in another order meet again", async () => {
  const { machines, message } = await compared({ rows: [like, draft(0), ship] }, { rows: [draft(0), like, ship] });
  expect(machines.review).toMatchObject({ firstDifferentState: 0, meetAgain: 1 });
  expect(message).toContain("Rows differ from row 0: A got like earlier.");
});

test("another input differs from the start", async () => {
  const comparison = await compared(
    { rows: [draft(0)], input: { limit: 1 } },
    { rows: [draft(0)], input: { limit: 2 } },
  );
  expect(comparison).toMatchObject({ input: [{ path: "limit" }], machines: { review: { firstDifferentState: -1 } } });
});

test("rows face their equals across an added and a changed row", async () => {
  const { segments } = await compared(
    { rows: [draft(0), revise, draft(1, "x"), ship] },
    { rows: [draft(0), like, revise, draft(1, "y"), ship] },
  );
  expect(segments).toEqual([
    { same: true, a: 0, b: 0, count: 1 },
    { same: false, a: -1, b: 1, count: 1 },
    { same: true, a: 1, b: 2, count: 1 },
    { same: false, a: 2, b: 3, count: 1 },
    { same: true, a: 3, b: 4, count: 1 },
  ]);
});

test("an added row that does nothing leaves the states the same, though it shifts every later seq", async () => {
  const { machines, message } = await compared(
    { rows: [draft(0), revise, draft(1), ship] },
    { rows: [revise, draft(0), revise, draft(1), ship] },
  );
  expect(machines.review).toMatchObject({ firstDifferentState: null, firstDifferentValue: null });
  expect(message).toContain("only B got revise (ignored) there. The states never differ.");
});

test("an edited row faces its original, after an added row and among rows that repeat", async () => {
  const shifted = await compared({ rows: [draft(0, "x"), ship] }, { rows: [revise, draft(0, "y"), ship] });
  expect(shifted.message).toContain("The path is the same; only context differs, from A's row 0.");
  const repeated = await compared(
    { rows: [like, like, like] },
    { rows: [signal("like", { counts: false }), like, like] },
  );
  expect(repeated.machines.review.firstDifferentState).toBe(0);
  expect(repeated.segments.map(({ same, count }) => [same, count])).toEqual([
    [false, 1],
    [true, 2],
  ]);
});

test("a repaired row is told from the invalid one", async () => {
  const { message } = await compared({ rows: [draft(0), signal("revise", { note: 3 })] }, { rows: [draft(0), revise] });
  expect(message).toContain("both got revise, with a different note. A's was invalid, and B's was taken.");
});

test("runs that differ only in context take the same path", async () => {
  const { machines, message } = await compared({ rows: [draft(0, "x"), ship] }, { rows: [draft(0, "y"), ship] });
  expect(machines.review).toMatchObject({ firstDifferentState: 0, firstDifferentValue: null });
  expect(message).toContain("The path is the same; only context differs, from row 0. Each ended in shipped.");
});

test("every field that differs is counted, in a payload and in the input", async () => {
  const fields = (count, value) =>
    Object.fromEntries(Array.from({ length: count }, (_, n) => [`f${n}`, [value, value]]));
  const run = (value) => ({ rows: [signal("noise", fields(5, value))], input: fields(600, value) });
  const { message } = await compared(run(1), run(2));
  expect(message).toContain("5 fields differ: f0, f1 and 3 more");
  expect(message).toContain("(f0, f1, f2 and 597 more)");
});

test("with only another input, the first difference is where the paths split", async () => {
  const rows = [draft(0), like, revise, ship];
  const { firstDifference, message } = await compared({ rows, input: { limit: 1 } }, { rows, input: { limit: 0 } });
  expect(firstDifference).toEqual({ line: 3, seq: 2, machine: "review" });
  expect(message).toContain("Context first differs at the start. The paths split at row 2 and never meet again.");
});

test("a machine that only one run has is said to be so, and can be asked about alone", async () => {
  const file = workflowFile({}, (api, ctx) => {
    for (const id of ctx.input.ids) api.useSmithersMachine(reviewMachine, { id, input: {}, events: [] });
  });
  const runs = { a: { rows: [], input: { ids: ["both"] } }, b: { rows: [], input: { ids: ["extra", "both"] } } };
  const { queries } = inProcess(file, runs);
  const all = await queries.compare({ a: "a", b: "b" });
  expect(all.message).toContain("Only B has extra. The states of both never differ.");
  const one = await queries.compare({ a: "a", b: "b", machine: "extra" });
  expect(one.message).toMatch(/Only B has extra\. A is \S+; B \w+ in drafting of extra\.$/);
});

test("runs with too many differences to align are paired in order, in few segments", async () => {
  const rows = (odd) => Array.from({ length: 3000 }, (_, index) => signal("noise", { n: index % 2 ? odd : index }));
  const { segments } = await compared({ rows: rows("a") }, { rows: rows("b") });
  expect(segments.length).toBeLessThanOrEqual(2000);
  expect(segments.every(({ a, b }) => a === b)).toBe(true);
  expect(segments.reduce((sum, { count }) => sum + count, 0)).toBe(3000);
});
