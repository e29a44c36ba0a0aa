import { expect, test } from "vitest";
import { inProcess, signal } from "../../../e2e/support/in-process.ts";
import { draft, like, reviewWorkflow, revise, ship } from "../../../e2e/support/review-workflow.ts";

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
    context: [{ path: "round", a: 0, b: 1 }],
  });
  expect(message).toContain("A ended in shipped; B waits in drafting");
});

test("runs that take the same rows in another order meet again", async () => {
  const { machines } = await compared({ rows: [like, draft(0), ship] }, { rows: [draft(0), like, ship] });
  expect(machines.review).toMatchObject({ firstDifferentState: 0, meetAgain: 1 });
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
