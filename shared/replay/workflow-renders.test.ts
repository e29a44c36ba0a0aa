import { expect, test } from "vitest";
import { assign, createActor, createMachine } from "xstate";
import { z } from "zod";
import { inProcess, output, signal, workflowFile } from "../../e2e/support/in-process.ts";
import { randomOf } from "../../e2e/support/random-machine.ts";

const SCHEMAS = { plan: z.object({ lead: z.string() }), vote: z.object({ by: z.string() }) };
const NAMES = ["ana", "bo", "cy"];

const tally = createMachine({
  id: "tally",
  context: ({ input }) => ({ names: [input ?? "start"] }),
  initial: "even",
  states: { even: { on: { FLIP: "odd" } }, odd: { on: { FLIP: "even" } } },
  on: { ADD: { actions: assign({ names: ({ context, event }) => [...context.names, event.name] }) } },
});
const other = createMachine({ ...tally.config, id: "other" });

const leadOf = (ctx) => ctx.latest("plan", "plan")?.lead ?? "ana";
const votes = (api, filter = {}) => api.taskOutput("vote", filter, ({ by }) => ({ type: "ADD", name: by }));
const flips = (api) => api.eventReceived("flip", null, {}, () => ({ type: "FLIP" }));
const mountPlain = (api) => api.useSmithersMachine(tally, { id: "tally", events: [votes(api), flips(api)] });

const WORKFLOWS = {
  "a filter that follows a row": (api, ctx) => {
    api.useSmithersMachine(tally, { id: "tally", events: [votes(api, { nodeId: leadOf(ctx) }), flips(api)] });
  },
  "an input that counts signals": (api, ctx) => {
    api.useSmithersMachine(tally, { id: "tally", input: `${ctx.signalRows("flip").length}`, events: [votes(api)] });
  },
  "a mapper that closes over a row": (api, ctx) => {
    const name = leadOf(ctx);
    api.useSmithersMachine(tally, { id: "tally", events: [api.taskOutput("vote", {}, () => ({ type: "ADD", name }))] });
  },
  "a mapper that reads rows only for some payloads": (api, ctx) => {
    const map = ({ by }) => ({ type: "ADD", name: by === "cy" ? leadOf(ctx) : by });
    api.useSmithersMachine(tally, { id: "tally", events: [api.taskOutput("vote", {}, map)] });
  },
  "a machine whose input is another's context": (api) => {
    const input = mountPlain(api).context.names.at(-1);
    api.useSmithersMachine(other, { id: "other", input, events: [flips(api)] });
  },
  "a machine that is mounted in one state of another": (api) => {
    if (mountPlain(api).matches("odd")) api.useSmithersMachine(other, { id: "other", events: [votes(api)] });
  },
  "a machine that is mounted while a row says so": (api, ctx) => {
    mountPlain(api);
    if (leadOf(ctx) === "bo") api.useSmithersMachine(other, { id: "other", events: [votes(api)] });
  },
  "a second copy of a machine, mounted by the first one's state": (api) => {
    if (mountPlain(api).value === "odd") api.useSmithersMachine(tally, { id: "copy", events: [votes(api)] });
  },
};

/** Each mounted machine's state, from a render over these rows in which every hook is a live actor. */
function liveRender(body, rows) {
  const states = {};
  const api = {
    taskOutput:
      (table, { nodeId }, map) =>
      (row) =>
        row.table === table && (!nodeId || row.nodeId === nodeId) && map(row.payload),
    eventReceived: (name, _schema, _filter, map) => (row) => row.signalName === name && map(row.payload),
    useSmithersMachine(machine, { id, input, events }) {
      const actor = createActor(machine, { input }).start();
      for (const event of rows.flatMap((row) => events.map((source) => source(row)))) if (event) actor.send(event);
      const { value, context } = actor.getSnapshot();
      states[id] = { value, context };
      return actor.getSnapshot();
    },
  };
  body(api, {
    latest: (table) => rows.findLast((row) => row.table === table)?.payload,
    signalRows: (name) => rows.filter((row) => row.signalName === name),
  });
  return states;
}

/** Thirty rows that matter, each after a run of noise, with what a live render makes of each. */
function randomRun(body, seed) {
  const { pick } = randomOf(seed);
  const stored = [];
  const meaningful = [];
  const expected = [liveRender(body, [])];
  for (let iteration = 0; iteration < 30; iteration++) {
    for (let noise = pick([0, 0, 250]); noise > 0 || (iteration === 29 && stored.length < 2100); noise--) {
      stored.push(signal("noise"));
      expected.push(expected.at(-1));
    }
    const name = pick(NAMES);
    const row = pick([
      { table: "plan", nodeId: "plan", payload: { lead: name } },
      { table: "vote", nodeId: name, payload: { by: name } },
      { signalName: "flip" },
    ]);
    stored.push(row.table ? { ...output(row.table, row.nodeId, row.payload), iteration } : signal("flip"));
    meaningful.push(row);
    expected.push(liveRender(body, meaningful));
  }
  return { stored, expected };
}

const fileOf = (body) => (packages) => ({ ...workflowFile(SCHEMAS, body)(packages), tally, other });

async function expectLiveStates({ trace, queries }, expected) {
  const traced = (await trace("run")).machines;
  const { machines } = await queries.open({ run: "run" });
  expect(Object.keys(traced).sort()).toEqual([...new Set(expected.flatMap(Object.keys))].sort());
  const shown = expected.map(() => ({}));
  for (const { id, mounts } of machines) {
    for (const [from, to] of mounts) {
      for (let at = from; at <= to; at++)
        shown[at][id] = { value: traced[id][at].value, context: traced[id][at].context };
    }
  }
  expect(shown).toEqual(expected);
}

test.each(Object.keys(WORKFLOWS))("a long run has a live render's states at every row, with %s", async (name) => {
  for (const seed of [1, 2]) {
    const { stored, expected } = randomRun(WORKFLOWS[name], seed);
    await expectLiveStates(inProcess(fileOf(WORKFLOWS[name]), { run: { rows: stored } }), expected);

    const growing = inProcess(fileOf(WORKFLOWS[name]));
    for (const count of [0, 700, 2001, 2050, stored.length]) {
      growing.source.put("run", { rows: stored.slice(0, count) });
      await growing.queries.open({ run: "run" });
    }
    await expectLiveStates(growing, expected);
  }
});

test("a long run is not rendered at the rows that nothing read", async () => {
  let renders = 0;
  const body = (api, ctx) => {
    renders++;
    WORKFLOWS["a filter that follows a row"](api, ctx);
  };
  const { stored } = randomRun(body, 1);
  renders = 0;
  await inProcess(workflowFile(SCHEMAS, body), { run: { rows: stored } }).trace("run");
  expect(renders).toBeLessThan(40);
});

test("a long run's failing render is reported at the row from which it fails", async () => {
  const file = workflowFile(SCHEMAS, (api, ctx) => {
    mountPlain(api);
    if (ctx.latest("plan", "plan")) throw new Error("no plans");
  });
  const noise = Array.from({ length: 1100 }, () => signal("noise"));
  const rows = [...noise, output("plan", "plan", { lead: "bo" }), ...noise];
  const { error } = await inProcess(file, { run: { rows } }).trace("run");
  expect(error).toMatchObject({ code: "WORKFLOW_RENDER_FAILED", seq: 1100 });
});

test("what a render changes in place, in a snapshot, the input or a row, stays within that render", async () => {
  const file = workflowFile({ ...SCHEMAS, plan: z.object({ order: z.array(z.string()) }) }, (api, ctx) => {
    const reversed = mountPlain(api).context.names.reverse();
    const input = [...reversed, ctx.input.spare.pop(), ctx.latest("plan", "plan")?.order.pop()].join();
    api.useSmithersMachine(other, { id: "other", input, events: [] });
  });
  const rows = [output("plan", "plan", { order: ["x", "y"] }), ...NAMES.map((by) => output("vote", by, { by }))];
  const traced = await inProcess(file, { run: { rows, input: { spare: [1, 2] } } }).trace("run");
  const namesOf = (id) => traced.machines[id].map(({ context }) => context.names.join());
  expect(namesOf("tally")).toEqual(["start", "start", "start,ana", "start,ana,bo", "start,ana,bo,cy"]);
  expect(namesOf("other")).toEqual([
    "start,2,",
    "start,2,y",
    "ana,start,2,y",
    "bo,ana,start,2,y",
    "cy,bo,ana,start,2,y",
  ]);
  expect(traced.rows[0].payload).toEqual({ order: ["x", "y"] });
});
