import { expect, test } from "vitest";
import { assign, createMachine } from "xstate";
import { inProcess, output, signal, workflowFile } from "../../../e2e/support/in-process.ts";
import { draft, like, reviewWorkflow, revise, ship } from "../../../e2e/support/review-workflow.ts";
import { textOf } from "../../values/sentence.ts";

async function explanationOf(rows, seq = rows.length - 1, file = reviewWorkflow()) {
  const { queries } = inProcess(file, { run: { rows } });
  return (await queries.moment({ run: "run", seq, opened: {} })).explanation;
}

test.each([
  ["moved", [draft(0)], "DRAFTED took the machine to inReview."],
  ["moved", [draft(0), ship], "SHIP took the machine to shipped, and finished it."],
  ["updated", [like], "LIKE changed likes, and no state."],
  ["blocked", [draft(0), revise, draft(1), revise], "inReview handles REVISE, but its guard said no."],
  ["ignored", [ship], "Nothing in drafting handles SHIP. inReview does, but was never active in this run."],
  ["late", [draft(0), ship, like], "The machine had finished at row 1, so LIKE was dropped."],
  ["skipped", [signal("like", { counts: false })], "The mapper of eventReceived(like) returned no event."],
  [
    "unread",
    [signal("Ship")],
    "No source selects this row: eventReceived(ship) wants the name ship, and this is Ship.",
  ],
  ["unread", [output("notes", "n")], "No source reads the table notes."],
])("a row that is %s says why", async (fate, rows, sentence) => {
  const explanation = await explanationOf(rows);
  expect([explanation.fate, textOf(explanation.verdicts[0].text)]).toEqual([fate, sentence]);
});

test("an invalid payload names its field", async () => {
  const { fate, verdicts } = await explanationOf([draft(0), signal("revise", { note: 7 })]);
  expect([fate, verdicts[0].brief]).toEqual(["invalid", "note: expected string, received number"]);
});

test("a guard that said no shows the values that it read", async () => {
  const { verdicts } = await explanationOf([draft(0), revise, draft(1), revise]);
  const reads = [
    { path: "context.round", value: "1" },
    { path: "context.limit", value: "1" },
  ];
  expect(verdicts[0].guards).toMatchObject([{ name: "mayRevise", passed: false, reads }]);
});

test("an ignored event is told when it would have been in time", async () => {
  const early = await explanationOf([ship, like, draft(0)], 0);
  expect(early.verdicts[0]).toMatchObject({ headline: "Ignored: it came too early", inTimeAfter: 2 });
  const late = await explanationOf([draft(0), revise, ship]);
  expect(late.verdicts[0]).toMatchObject({ headline: "Ignored: it came too late", inTimeAfter: 0 });
});

test("a move keeps its destination apart from what it changed, whatever the text holds", async () => {
  const { verdicts } = await explanationOf([draft(0, "→ a   b")]);
  expect(verdicts[0]).toMatchObject({ destination: "inReview", brief: 'text "" → "→ a   b"' });
});

test("a failure's brief is the error's own message, whatever the machine is called", async () => {
  const fail = () => {
    throw new Error("no: way");
  };
  const machine = createMachine({ id: "a: b", on: { GO: { actions: assign(fail) } } });
  const { fate, verdicts } = await explanationOf([signal("GO")], 0, () => ({ machine }));
  expect([fate, verdicts[0].brief]).toEqual(["failed", "no: way"]);
});

test("each value of context names the row that last changed it", async () => {
  const { queries } = inProcess(reviewWorkflow(), { run: { rows: [like, draft(0), revise, ship] } });
  const { state } = await queries.moment({ run: "run", opened: {} });
  const setAt = Object.fromEntries(state.context.children.map((child) => [child.key, child.setAt]));
  expect(setAt).toEqual({ likes: 0, text: 1, round: 2, limit: -1 });
});

const setter = createMachine({ context: {}, on: { SET: { actions: assign(({ event }) => event.values) }, PING: {} } });

/** The row's payload holds the events that it gives. */
function explanationOfEvents(...events) {
  const file = workflowFile({}, (api) => {
    const source = api.eventReceived("go", null, {}, (payload) => payload.events);
    api.useSmithersMachine(setter, { id: "setter", input: {}, events: [source] });
  });
  return explanationOf([signal("go", { events })], 0, file);
}

test.each([
  [2, "k0 and k1", "k0 = 0, k1 = 1"],
  [50, "k0, k1, k2, k3, k4 and 45 more", "k0 = 0, k1 = 1, …"],
  [70, "k0, k1, k2, k3, k4 and over 45 more", "k0 = 0, k1 = 1, …"],
])("a row that changes %i paths is never said to change fewer", async (count, paths, brief) => {
  const values = Object.fromEntries(Array.from({ length: count }, (_, index) => [`k${index}`, index]));
  const { verdicts, changes, hasMoreChanges } = await explanationOfEvents({ type: "SET", values });
  expect([textOf(verdicts[0].text), verdicts[0].brief]).toEqual([`SET changed ${paths}, and no state.`, brief]);
  expect(hasMoreChanges).toBe(changes.length < count);
});

test("one event of a row is not said to have changed what another did", async () => {
  const { verdicts, changes } = await explanationOfEvents({ type: "SET", values: { n: 1 } }, { type: "PING" });
  expect(textOf(verdicts[1].text)).toBe("PING was handled, and changed no state.");
  expect(changes).toMatchObject([{ path: "n", b: "1" }]);
});
