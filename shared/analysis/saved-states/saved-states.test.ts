import fc from "fast-check";
import { expect, test } from "vitest";
import { assign, createActor, createMachine } from "xstate";
import { inProcess, signal } from "../../../e2e/support/in-process.ts";
import { keep } from "../../values/kept.ts";
import { ChangeLog, sequenceOf } from "./change-log.ts";
import { FoldedContexts } from "./folded-contexts.ts";

const ITEM = fc.oneof(
  fc.anything({ maxDepth: 2, withDate: true, withSet: true, withMap: true }),
  fc.constant({ $date: 1 }),
);

test("the changes lead back to every context", () => {
  const edit = fc.tuple(
    fc.constantFrom("a", "b", "$set", "__proto__"),
    fc.nat(4),
    fc.nat(2),
    fc.array(ITEM, { maxLength: 3 }),
  );
  fc.assert(
    fc.property(fc.array(edit, { minLength: 1 }), (edits) => {
      const contexts = new FoldedContexts();
      const log = new ChangeLog();
      let context = {};
      const expected = edits.map(([key, start, count, items], seq) => {
        const list = Object.hasOwn(context, key) ? context[key] : [];
        context = { ...context, [key]: list.toSpliced(start, count, ...items) };
        log.add(seq, { value: "a", status: "active", context: contexts.keep(context) });
        return JSON.stringify(keep(context));
      });
      const states = sequenceOf(JSON.parse(JSON.stringify(log.changes)), (seq) => seq);
      expect(edits.map((_, seq) => JSON.stringify(states.stateAt(seq).context))).toEqual(expected);
    }),
    { seed: 1, numRuns: 200 },
  );
});

class Tally {
  #hidden = 0;
  shown = 0;
  add() {
    this.shown = ++this.#hidden;
  }
}

test.each([
  ["a list", () => ({ box: { items: [{ n: 0 }] } }), ({ box }) => box.items[0].n++],
  ["an instance", () => ({ box: [new Tally()] }), ({ box }) => box[0].add()],
])("%s that is changed in place is saved as a live actor has it", async (_, context, change) => {
  const mutate = assign(({ context }) => {
    change(context);
    return {};
  });
  const machine = createMachine({ id: "m", context, on: { GO: { actions: mutate } } });
  const rows = [0, 1, 2].map((seq) => ({ seq, ...signal("GO") }));
  const { queries } = inProcess(() => ({ default: machine }), { run: { rows, holdsEvents: true } });
  const [[, changes]] = JSON.parse((await queries.savedStates({ run: "run", root: "/project" })).json).machines;
  const states = sequenceOf(changes, (seq) => seq);
  const actor = createActor(machine).start();
  for (const { seq } of rows) {
    actor.send({ type: "GO" });
    expect(states.stateAt(seq).context).toEqual(keep(actor.getSnapshot().context));
  }
});

test("saving a long run's states tells how far it has come", async () => {
  const rows = Array.from({ length: 2500 }, (_, seq) => ({ seq, ...signal("GO") }));
  const told = [];
  const file = () => ({ default: createMachine({ id: "m" }) });
  const { queries } = inProcess(file, { run: { rows, holdsEvents: true } }, (text) => told.push(text));
  await queries.savedStates({ run: "run", root: "/project" });
  expect(told.slice(-2)).toEqual(["1000 states replayed", "2000 states replayed"]);
});
