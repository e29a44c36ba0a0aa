import { expect, test } from "vitest";
import { assign, createMachine } from "xstate";
import { inProcess, signal, workflowFile } from "../../../e2e/support/in-process.ts";

const counter = createMachine({
  context: { count: 0 },
  on: { ADD: { actions: assign({ count: ({ context }) => context.count + 1 }) } },
});

const rows = Array.from({ length: 50 }, (_, index) => ({ ...signal("add"), seq: index * 3 }));

function counted(more = () => {}) {
  const mapped = new Set();
  const file = workflowFile({}, (api, ctx) => {
    const events = [api.eventReceived("add", null, {}, (_, { seq }) => mapped.add(seq) && { type: "ADD" })];
    api.useSmithersMachine(counter, { id: "counter", events });
    more(api, ctx, events);
  });
  return { mapped, ...inProcess(file, { run: { rows } }) };
}

test("the state at an early row folds only as far as the next", async () => {
  const { queries, mapped } = counted();
  const { json } = await queries.state({ run: "run", seq: 7 });
  expect(json).toMatchObject({ seq: 6, machines: { counter: { context: { count: 3 } } } });
  expect([...mapped]).toEqual([0, 3, 6, 9]);
});

test("a render's failure that a later row ends is no error of the run", async () => {
  const { queries } = counted((_, ctx) => {
    if ([1, 2, 3].includes(ctx.signalRows("add").length)) throw new Error("not yet");
  });
  expect((await queries.state({ run: "run", seq: 3 })).json.error).toBeUndefined();
});

test("a seq past the last row is refused with the last", async () => {
  await expect(counted().queries.state({ run: "run", seq: 148 })).rejects.toThrow("Its last is 147.");
});
