import { expect, test } from "vitest";
import { assign, createMachine } from "xstate";
import { z } from "zod";
import { inProcess, signal, workflowFile } from "../../../e2e/support/in-process.ts";

const names = (count) => Array.from({ length: count }, (_, index) => `n${index}`);
const filled = (count, value) => Object.fromEntries(names(count).map((name) => [name, value]));

const machine = createMachine({
  id: "wide",
  context: filled(60, 0),
  on: {
    GO: { guard: ({ context }) => names(15).every((name) => context[name] >= 0), actions: assign(filled(60, 1)) },
  },
});

const file = workflowFile({ out: z.object({}) }, ({ h, Task, outputs, eventReceived, useSmithersMachine }) => {
  const events = [
    eventReceived("go", null, {}, () => names(23).map(() => ({ type: "GO" }))),
    eventReceived("form", z.object(filled(8, z.string())), {}, () => null),
  ];
  useSmithersMachine(machine, { id: "wide", events });
  return names(104).map((id) => h(Task, { key: id, id, output: outputs.out }));
});

const rows = [signal("go"), signal("form", {}), ...names(510).map((name) => signal(name))];
const { queries } = inProcess(file, { run: { rows } });

test("a row's details count the events, changes, guard reads and tasks that they leave out", async () => {
  const { explanation, tasks, taskCount } = await queries.moment({ run: "run", seq: 0, opened: {} });
  const { verdicts, moreEvents, changes, hasMoreChanges } = explanation;
  const [{ reads, moreReads }] = verdicts[0].guards;
  expect([verdicts.length, moreEvents]).toEqual([20, 3]);
  expect([changes.length, hasMoreChanges]).toEqual([50, true]);
  expect([reads.length, moreReads]).toEqual([12, 3]);
  expect([tasks.length, taskCount]).toEqual([100, 104]);
});

test("an invalid payload counts the faults that it doesn't name", async () => {
  const { explanation } = await queries.moment({ run: "run", seq: 1, opened: {} });
  expect(explanation.verdicts[0].brief).toMatch(/n4: [^;]*; and 3 more$/);
});

test("the filter by source knows how many it leaves out", async () => {
  const { groups, groupCount } = await queries.open({ run: "run" });
  expect([groups.length, groupCount]).toEqual([500, 512]);
});
