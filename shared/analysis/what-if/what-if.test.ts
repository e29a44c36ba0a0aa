import { expect, test } from "vitest";
import { createActor, createMachine } from "xstate";
import { inProcess, signal } from "../../../e2e/support/in-process.ts";
import { draft, like, reviewMachine, reviewWorkflow, revise, ship } from "../../../e2e/support/review-workflow.ts";
import { textOf } from "../../values/sentence.ts";

const rows = [draft(0), revise, ship, draft(1), like];
const { queries } = inProcess(reviewWorkflow(), { run: { rows } });
const ask = async (change) => (await queries.whatIf({ run: "run", ...change })).json;

const drafted = (text) => ({ type: "DRAFTED", text });
const [FIRST, SECOND] = [drafted("text 0"), drafted("text 1")];
const [REVISE, SHIP, LIKE] = ["REVISE", "SHIP", "LIKE"].map((type) => ({ type }));

function liveEnd(events, input = {}) {
  const actor = createActor(reviewMachine, { input }).start();
  for (const event of events) if (actor.getSnapshot().status === "active") actor.send(event);
  const { value, context, status } = actor.getSnapshot();
  return { value, context, status };
}

test.each([
  [{ signal: "ship" }, [FIRST, REVISE, SHIP, SECOND, LIKE, SHIP]],
  [{ signal: "revise", at: 0, keepLater: false }, [FIRST, REVISE]],
  [{ add: "Send ship", at: 0 }, [FIRST, SHIP]],
  [{ finish: "draft-1", at: 1, payload: { text: "new" } }, [FIRST, REVISE, drafted("new"), SHIP]],
  [{ edit: 3, payload: { text: "new" } }, [FIRST, REVISE, SHIP, drafted("new"), LIKE]],
  [{ drop: 1 }, [FIRST, SHIP]],
  [{ move: 4, at: -1, keepLater: false }, [LIKE]],
  [{ inTime: 2 }, [FIRST, REVISE, SECOND, LIKE, SHIP]],
  [{ input: { limit: 0 } }, [FIRST, REVISE, SHIP], { limit: 0 }],
  [{ input: { limit: 5 }, at: 1, keepLater: false }, [FIRST, REVISE], { limit: 5 }],
])("%j ends where a live actor does", async (change, events, input) => {
  const { parent, whatIf } = await ask(change);
  expect(parent.machines.review).toEqual(liveEnd([FIRST, REVISE, SHIP, SECOND, LIKE]));
  expect(whatIf.machines.review).toEqual(liveEnd(events, input));
});

test("the outcome has the row's fate, the first row that differs and what the run then waits for", async () => {
  expect(await ask({ signal: "revise", at: 3, keepLater: false })).toMatchObject({
    firstDifferentRow: 4,
    row: { seq: 4, name: "revise", fates: [{ machine: "review", fate: "blocked", state: "inReview" }] },
    dropped: [{ seq: 4, name: "like" }],
    findings: expect.arrayContaining([expect.objectContaining({ kind: "waiting" })]),
  });
});

test("a task that is finished early says which row it replaces, unless that row is cut", async () => {
  const { choices } = (await queries.whatIfChoices({ run: "run", at: 1 })).json;
  expect(choices).toContainEqual(expect.objectContaining({ label: "Finish draft-1", replaces: 3 }));
  expect(await ask({ finish: "draft-1", at: 1 })).toMatchObject({
    note: "Added draft-1 after row 1, which replaces row 3",
    replaced: [{ seq: 3, name: "draft-1" }],
    dropped: [],
  });
  expect(await ask({ finish: "draft-1", at: 1, keepLater: false })).toMatchObject({ replaced: [], droppedCount: 3 });
});

test.each([
  [{}, /give one of signal/],
  [{ drop: 1, signal: "ship" }, /one change/],
  [{ drop: 1, payload: {} }, /no use for a payload/],
  [{ drop: 9 }, /no row 9/],
  [{ signal: "ship", at: 9 }, /no row 9/],
  [{ edit: 0 }, /new payload/],
  [{ finish: "draft-7", at: 1 }, /no task "draft-7" .* \(Finish draft-1\)/],
  [{ add: 99 }, /"99" is no choice/],
  [{ inTime: 0 }, /no other time/],
  [{ signal: "ship", guards: { mayRevise: true } }, /no guard "mayRevise"/],
  [{ input: {}, keepLater: false }, /at which row/],
])("%j is refused", async (change, message) => {
  await expect(ask(change)).rejects.toThrow(message);
});

test.each([
  [{ signal: "revise", payload: { note: "a", nose: "b" } }, /schema of revise has no `?nose`?, which would be dropped/],
  [{ signal: "revise", payload: { nose: "b" } }, /rejects this. note: .* has no `?nose/],
  [{ finish: "draft-1", at: 1, payload: { text: "a", txet: "b" } }, /no `?txet/],
  [{ edit: 0, payload: { text: "a", txet: "b" } }, /no `?txet/],
  [{ signal: "ship " }, /signal name "ship " ends with a space/],
  [{ signal: "ship", correlationId: " 7" }, /correlation id " 7" starts with a space/],
])("%j, which would be lost in part, is refused by name", async (change, message) => {
  await expect(ask(change)).rejects.toThrow(message);
});

test("a key that the run itself holds doesn't stand in the way of an edit", async () => {
  const held = inProcess(reviewWorkflow(), { run: { rows: [draft(0), signal("revise", { note: "a", by: "b" })] } });
  const { json } = await held.queries.whatIf({ run: "run", edit: 1, payload: { note: "c", by: "b" } });
  expect(json.row.fates).toMatchObject([{ fate: "moved" }]);
});

test("an event that the machine accepts leads to its row, or to why there is none", async () => {
  const machine = createMachine({
    id: "m",
    initial: "idle",
    states: { idle: { on: { SHIP: {}, DRAFTED: {}, NEVER: {} } } },
  });
  const { queries } = inProcess(reviewWorkflow({ machine }), { run: {} });
  const found = (event) => queries.nextRowFor({ run: "run", event });
  expect((await queries.nextRows({ run: "run" }))[(await found("SHIP")).index].label).toBe("Send ship");
  expect(textOf((await found("DRAFTED")).reason)).toMatch(/taskOutput\(draft\).*no task that is mounted/);
  expect(textOf((await found("NEVER")).reason)).toMatch(/No source was seen to give it/);
});
