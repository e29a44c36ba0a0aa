import assert from "node:assert/strict";
import { createRequire } from "node:module";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { build } from "esbuild";
import { openStore } from "../../dist/store.js";
import * as ours from "../../dist/xstate.js";
import { timeInspector } from "./inspector.mjs";
import { pipeline, sourcesOf } from "./machine.mjs";
import { heading, median, quantile, row, time, versus } from "./measure.mjs";
import { generateProject, REPOSITORY } from "./projects.mjs";
import { rowsOf } from "./rows.mjs";

let runs = 0;

/** A ctx that hands over rows already in memory, so that only the fold is timed. */
function plainCtx(rows, runId = `run-${runs++}`) {
  const [outputs, signals] = [rows.filter(({ nodeId }) => nodeId), rows.filter(({ signalName }) => signalName)];
  return { runId, outputRows: () => outputs, signalRows: () => signals };
}

const stateOf = ({ value, context, status }) => ({ value, context, status });

/** An assigner that changes its list in place. Smithers' fold is left out, as its cached states then go wrong. */
async function pushing({ assign, createMachine, initialTransition, transition }, store) {
  heading(
    "An assigner that pushes onto a list",
    "Rows",
    "XState's `transition`",
    "Foldback, from our store",
    "Faster by",
  );
  const push = ({ context: { messages }, event }) => messages.push({ text: event.text }) && messages;
  const chat = () =>
    createMachine({ context: () => ({ messages: [] }), on: { SAY: { actions: assign({ messages: push }) } } });
  for (const rows of [3_000, 30_000]) {
    const events = Array.from({ length: rows }, (_, n) => ({ type: "SAY", text: `text ${n}` }));
    const run = store.createRun({ workflow: "chat.mjs" });
    store.transaction(() => events.map(({ type, text }) => run.signal(type, { text })));
    const ends = [];
    const plain = (machine) => {
      ends[0] = events.reduce(
        (snapshot, event) => transition(machine, snapshot, event)[0],
        initialTransition(machine)[0],
      );
    };
    const folded = (machine) => {
      ends[1] = ours.computeMachineState(store.getRun(run.id).ctx(), machine, { id: "chat" });
    };
    versus(rows.toLocaleString("en-US"), await median(5, plain, chat), await median(5, folded, chat));
    assert.deepEqual(ends[1].context, ends[0].context);
  }
}

/** Both folds on the same machine, sources and rows, with each pair of results compared. */
export async function library({ smithers, scratch, env }) {
  const load = (name) => import(pathToFileURL(createRequire(join(smithers, "package.json")).resolve(name)));
  const [theirs, xstate, { z }] = await Promise.all(["@smithers-orchestrator/xstate", "xstate", "zod"].map(load));
  const { SmithersCtx } = await load("@smithers-orchestrator/driver/SmithersCtx");
  // Smithers takes a schema that has parsed for a changed reducer, and says so.
  console.warn = () => {};

  function engineCtx(rows, runId = `run-${runs++}`) {
    const score = rows.flatMap(({ seq, nodeId, payload }) =>
      nodeId ? { nodeId, iteration: 0, ...payload, __smithersProvenanceSeq: seq } : [],
    );
    const signals = rows.flatMap((each) =>
      each.signalName ? { ...each, payloadJson: JSON.stringify(each.payload) } : [],
    );
    return new SmithersCtx({ runId, iteration: 0, input: {}, outputs: { score }, signals });
  }

  /** `prepare` gives each round's ctx, or one for each render. With `machineOf`, each round has a machine that neither side has seen. */
  async function pair(
    work,
    rounds,
    { machineOf, events = (side) => sourcesOf(side, z), prepare, ourPrepare = prepare },
  ) {
    const results = [];
    const times = [];
    for (const side of [theirs, ours]) {
      // Neither side pays for collecting the other's garbage.
      globalThis.gc();
      const options = { id: "bench", events: events(side) };
      const seen = [];
      const fold = (ctx, machine) =>
        [ctx]
          .flat()
          .map((each) => side.computeMachineState(each, machine, options))
          .at(-1);
      const before = side === ours ? ourPrepare : prepare;
      const ready = async (round) => {
        const machine = machineOf(round);
        return { machine, ctx: await before(round, (ctx) => fold(ctx, machine)) };
      };
      times.push(
        await median(
          rounds,
          ({ ctx, machine }) => seen.push(fold(typeof ctx === "function" ? ctx() : ctx, machine)),
          ready,
        ),
      );
      results.push(seen.map(stateOf));
    }
    assert.deepEqual(results[1], results[0], work);
    versus(work, ...times);
    return { ms: times[0], states: results[0] };
  }

  heading("The library", "`computeMachineState`", "Smithers", "Foldback", "Faster by");
  const fresh = { machineOf: () => pipeline(xstate) };
  const all = [...rowsOf(1, 100_040)];
  const [short, long] = [all.slice(0, 10_000), all.slice(0, 100_000)];
  await pair("Cold, 10,000 events", 9, { ...fresh, prepare: () => plainCtx(short) });
  await pair("Cold, 100,000 events", 3, { ...fresh, prepare: () => plainCtx(long) });
  await pair("Cold, 100,000 events, read through Smithers' own `ctx`", 3, { ...fresh, prepare: () => engineCtx(long) });
  await pair("Cold, 20 events", 101, { ...fresh, prepare: () => plainCtx(all.slice(0, 20)) });
  const life = () => {
    const runId = `run-${runs++}`;
    return Array.from({ length: 20 }, (_, row) => engineCtx(all.slice(0, row + 1), runId));
  };
  await pair("A short run's life: 20 renders through Smithers' `ctx`, the first fold included", 101, {
    ...fresh,
    prepare: life,
  });
  await pair("Cold, 10,000 events, 500 keys of context", 3, {
    machineOf: () => pipeline(xstate, 500),
    prepare: () => plainCtx(short),
  });

  const machine = pipeline(xstate);
  const same = { machineOf: () => machine };
  const growing = (runId) => (round, fold) => {
    // Smithers' hash of a schema changes with its first parse, so its cache holds only from the second call.
    if (round === 0) for (let turn = 0; turn < 2; turn++) fold(plainCtx(long, runId));
    return plainCtx(all.slice(0, 100_001 + round), runId);
  };
  const appended = await pair("One more row after 100,000", 5, { ...same, prepare: growing("append") });

  const store = openStore(join(scratch, "library.db"));
  const run = store.createRun({ workflow: "machine.mjs" });
  const add = ({ signalName, nodeId, payload }) =>
    signalName ? run.signal(signalName, payload) : run.output("score", { nodeId }, payload);
  const filling = await median(1, () => store.transaction(() => long.forEach(add)));
  const onStore = (round, fold) => {
    if (round === 0) fold(run.ctx());
    add(all[100_000 + round]);
    return () => run.ctx();
  };
  await pair("The same on our store, reading the row included", 5, {
    ...same,
    prepare: growing("stored"),
    ourPrepare: onStore,
  });
  const seqs = [91_234, 50_001, 77_777];
  const sought = await pair("Seek to an earlier row of 100,000, on our store", 3, {
    ...same,
    prepare: (round) => plainCtx(all.slice(0, seqs[round] + 1)),
    ourPrepare: (round) => () => run.ctx({ at: seqs[round] }),
  });

  const folder = generateProject(join(scratch, "inspected"), [{ id: "long", rows: 100_000, seed: 1 }]);
  const moreSeqs = Array.from({ length: 40 }, (_, n) => (n * 37_717) % 100_000);
  const inspected = await timeInspector(
    { folder, run: "long", added: all.slice(100_000), seqs: [...seqs, ...moreSeqs] },
    env,
  );
  for (const [work, { ms, states }, results] of [
    ["One more row, in the inspector, with its timeline", appended, inspected.appends],
    ["Seek, in the inspector, with the row's explanation", sought, inspected.seeks],
  ]) {
    const [left, right] = [results.slice(0, states.length), states].map((each) =>
      each.map(({ value, context }) => ({ value, context })),
    );
    assert.deepEqual(left, right, work);
    versus(
      work,
      ms,
      quantile(
        results.map((result) => result.ms),
        0.5,
      ),
    );
  }

  const generator = join(scratch, "random-machine.mjs");
  await build({
    entryPoints: [join(REPOSITORY, "e2e/support/random-machine.ts")],
    bundle: true,
    format: "esm",
    outfile: generator,
  });
  const { randomEvents, randomMachine } = await import(pathToFileURL(generator));
  const endless = (config) => {
    // A machine that finishes would leave nothing to fold, so no final state stays final.
    for (const child of Object.values(config.states ?? {})) endless(child);
    if (config.type === "final") Object.assign(config, { type: "atomic", on: { A: "s0", B: "s1" } });
  };
  await pair("Cold, 10,000 events, the median of 15 random machines", 15, {
    machineOf: (round) => randomMachine(900 + round, { xstate, decorate: endless }),
    events: (side) => [side.eventReceived("event", null, {}, (event) => event)],
    prepare: (round) =>
      plainCtx(randomEvents(round, 10_000).map((payload, seq) => ({ seq, signalName: "event", payload }))),
  });

  await pushing(xstate, store);

  heading("Our store", "Work", "Time");
  row("Append a row, in a transaction of 100,000", time(filling / 100_000));
  row("Append a row by itself", time(await median(201, () => run.signal("note", { text: "hello" }))));
  const options = { id: "bench", events: sourcesOf(ours, z) };
  const reopen = () => ours.computeMachineState(store.getRun(run.id).ctx(), pipeline(xstate), options);
  row("Read and fold a run of 100,000 rows", time(await median(3, reopen)));
  row("Fork it at its last row", time(await median(3, () => run.fork({ at: 100_000 }))));
  store.close();
}
