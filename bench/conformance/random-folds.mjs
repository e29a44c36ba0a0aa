import assert from "node:assert/strict";
import { SmithersCtx } from "@smithers-orchestrator/driver/SmithersCtx";
import * as theirs from "@smithers-orchestrator/xstate";
import * as ours from "foldback/smithers";
import { EVENT_TYPES, randomMachine, randomOf } from "../../e2e/support/random-machine.ts";

const MACHINES = 400;
const EDITS = 12;
/** A payload with this value makes a guard throw. */
const POISON = 99;

/** A zod schema would make Smithers warn, falsely, that the reducer changed. */
const small = {
  safeParse: (data) => (data.v < 8 ? { success: true, data: { ...data, v: data.v + 1 } } : { success: false }),
};

function sourcesOf({ approvalDecided, eventReceived, taskOutput, timedOut }) {
  const event = ({ type, v }) => ({ type, v });
  return [
    taskOutput("work", {}, (row, { iteration }) => (row.v === 0 ? null : { type: row.type, v: row.v + iteration })),
    taskOutput("work", { nodeId: "a", scope: "-eu" }, (row, { seq }) => [event(row), { type: "B", v: seq % 10 }]),
    approvalDecided("gate", { nodeId: "a" }, event),
    timedOut("gate", { scope: "-eu" }, (_, { nodeId }) => ({ type: "C", v: nodeId.length })),
    eventReceived("ping", small, {}, event),
    eventReceived("ping", null, { correlationId: null }, event),
    eventReceived("pong", null, { correlationId: "x" }, (_, { receivedAtMs }) => ({ type: "D", v: receivedAtMs % 10 })),
  ];
}

function payloadOf({ chance, int, pick }) {
  return { type: pick(EVENT_TYPES), v: chance(0.01) ? POISON : int(10), kind: pick(["signal", "timeout"]) };
}

/** Appends, as a run does; replaces a payload, as a retry does; or truncates, as a rewind does. */
function edit(rows, random) {
  const { chance, int, pick } = random;
  if (rows.length > 0 && chance(0.2)) pick(rows).payload = payloadOf(random);
  else if (chance(0.15)) rows.length = int(rows.length + 1);
  else {
    for (let count = int(chance(0.1) ? 300 : 8); count >= 0; count--) {
      const seq = (rows.at(-1)?.seq ?? -1) + 1 + int(2);
      const key = chance(0.5)
        ? { table: pick(["work", "gate"]), nodeId: pick(["a", "a-eu", "b-eu"]), iteration: seq }
        : { signalName: pick(["ping", "pong"]), correlationId: pick([null, "x", "y"]), receivedAtMs: seq * 7 };
      rows.push({ seq, ...key, payload: payloadOf(random) });
    }
  }
}

function ctxOf(runId, rows) {
  const outputs = { work: [], gate: [] };
  const signals = [];
  for (const { table, seq, payload, ...key } of rows) {
    if (table) outputs[table].push({ runId, ...key, ...payload, __smithersProvenanceSeq: seq });
    else signals.push({ seq, ...key, payloadJson: JSON.stringify(payload) });
  }
  return new SmithersCtx({ runId, iteration: 0, input: {}, outputs, signals });
}

function outcomeOf(library, ctx, machine) {
  try {
    const snapshot = library.computeMachineState(ctx, machine, { id: "m", events: sourcesOf(library) });
    const { value, context, status, output, historyValue } = snapshot;
    const history = Object.entries(historyValue).map(([id, nodes]) => [id, nodes.map((node) => node.id).sort()]);
    const accepts = EVENT_TYPES.filter((type) => snapshot.can({ type, v: 5 }));
    return { value, context, status, output, history: history.sort(), accepts };
  } catch (error) {
    if (!error.code) throw error;
    return { code: error.code, seq: error.details.seq, eventType: error.details.eventType };
  }
}

function big({ event }) {
  if (event.v === POISON) throw new Error("poisoned");
  return event.v > 4;
}

/** Both folds follow the same edits of the same rows, each through its own cache. */
export function compareFolds() {
  const counts = { active: 0, done: 0, failed: 0 };
  for (let seed = 0; seed < MACHINES; seed++) {
    const machine = randomMachine(seed).provide({ guards: { big } });
    const random = randomOf(seed);
    const rows = [];
    for (let round = 0; round < EDITS; round++) {
      const [seen, oracle] = [ours, theirs].map((library) => outcomeOf(library, ctxOf(`run-${seed}`, rows), machine));
      assert.deepEqual({ seed, round, ...seen }, { seed, round, ...oracle });
      counts[oracle.status ?? "failed"]++;
      edit(rows, random);
    }
  }
  assert.ok(Object.values(counts).every(Boolean), "some kind of outcome never came up");
  return `${MACHINES * EDITS} folds agree (${counts.active} active, ${counts.done} done, ${counts.failed} failed)`;
}
