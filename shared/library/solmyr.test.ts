import { readFileSync } from "node:fs";
import { inspect } from "node:util";
import { describe, expect, test } from "vitest";
import { lint } from "../lint/lint.ts";
import { chartOf } from "../machine/chart-of.ts";
import { RowLog } from "../runs/row-log.ts";
import { RowWindow } from "../runs/row-window.ts";
import { readDefinition } from "./definitions.ts";
import { awaitedTools, choices, fromSolmyr, pausesForAi } from "./solmyr.ts";
import { computeMachineState } from "./xstate.ts";

const desk = () => JSON.parse(readFileSync("e2e/machines/support-desk.solmyr.json", "utf8"));
const signal = (signalName, payload = null) => ({ kind: "signal", signalName, correlationId: null, payload });
const answer = (nodeId, payload) => ({ kind: "output", table: "tool", nodeId, iteration: 0, payload });
const to = (target, more) => ({ description: `To ${target}.`, target, ...more });
const state = (more) => ({ description: "A state.", ...more });
const calling = (name, onDone, onError) => ({ src: "callTool", input: { name }, onDone, onError });

let runs = 0;
function play(fold, rows, input) {
  const log = new RowLog(rows.map((row, seq) => ({ ...row, seq, at: null })));
  return computeMachineState(new RowWindow({ runId: `run-${runs++}`, input, log }), fold.machine, fold);
}

describe("the support desk", () => {
  const fold = fromSolmyr(desk());
  const named = signal("gaveOrderId", { orderId: "A-7" });
  const asked = (amount) => [named, answer("findOrder-1", { result: { amount } }), signal("wantsRefund")];

  test("has no lint findings", () => {
    expect(lint(fold.id, fold.machine)).toEqual([]);
  });

  test("refunds a small amount without the manager", () => {
    const waiting = play(fold, asked(50));
    expect(waiting.value).toEqual({ helping: "refunding" });
    expect(awaitedTools(waiting)).toEqual([
      { tool: "issueRefund", state: "workflow.helping.refunding", table: "tool", nodeId: "issueRefund-1" },
    ]);
    expect(pausesForAi(waiting)).toBe(false);
    const paid = [...asked(50), answer("issueRefund-1", { result: "ok" })];
    expect(play(fold, paid)).toMatchObject({ value: { helping: "refunded" }, context: { orderId: "A-7", amount: 50 } });
    expect(play(fold, paid).status).toBe("active");
    expect(play(fold, [...paid, signal("saidGoodbye")])).toMatchObject({ value: "closed", status: "done" });
  });

  test("refunds a large amount through the manager, at the second try", () => {
    const paused = play(fold, asked(51));
    expect(pausesForAi(paused)).toBe(true);
    expect(choices(paused).map(({ event }) => event)).toEqual(["managerAgreed", "managerRefused", "saidGoodbye"]);
    const agreed = signal("managerAgreed");
    const again = [...asked(51), agreed, answer("issueRefund-1", { error: "declined" }), agreed];
    const waiting = play(fold, again);
    expect(waiting.getMeta()["workflow.helping.refunding"].smithersTaskId(waiting.context)).toBe("issueRefund-2");
    expect(play(fold, [...again, answer("issueRefund-2", { result: null })]).value).toEqual({ helping: "refunded" });
  });

  test("is not moved or failed by a stale, early, foreign or empty tool row", () => {
    const second = [named, answer("findOrder-1", { error: "no such order" }), named];
    const strays = ["findOrder-1", "findOrder-3", "findOrder-02", "issueRefund-2", "findOrder"].flatMap((nodeId) => [
      answer(nodeId, { result: { amount: 9 } }),
      answer(nodeId, { error: "late" }),
    ]);
    const snapshot = play(fold, [...second, ...strays, answer("findOrder-2", {})]);
    expect(snapshot).toMatchObject({ value: "lookingUp", status: "active", context: { amount: 0 } });
    expect(awaitedTools(snapshot)[0].nodeId).toBe("findOrder-2");
  });

  test("takes only the parameters that an event has", () => {
    expect(play(fold, [signal("gaveOrderId", { orderId: 7 }), signal("gaveOrderId")]).value).toBe("greeting");
    const haggled = [...asked(900).slice(0, 2), signal("wantsRefund", { amount: 1 })];
    expect(play(fold, haggled)).toMatchObject({ value: { helping: "askingManager" }, context: { amount: 900 } });
    const forged = play(fold, [signal("gaveOrderId", { orderId: "A", $solmyr: null })]);
    expect(awaitedTools(forged)[0].nodeId).toBe("findOrder-1");
  });

  test("draws its tools, pauses, guards and actions", () => {
    const { states, transitions } = chartOf(fold.machine);
    const from = (key) => transitions.filter(({ source }) => source.endsWith(key));
    expect(states.find(({ key }) => key === "lookingUp")).toMatchObject({
      tool: "findOrder",
      description: "Fetch the order.",
      taskId: null,
    });
    expect(states.filter((one) => one.pausesForAi).map(({ key }) => key)).toEqual([
      "greeting",
      "listening",
      "askingManager",
      "refunded",
    ]);
    expect(from("lookingUp")).toMatchObject([
      { label: "findOrder done", targets: ["workflow.helping"], description: "The order exists." },
      { label: "findOrder error", targets: ["workflow.greeting"] },
    ]);
    expect(from("listening")).toMatchObject([{ guard: { label: "hasOrder" }, actions: [{ label: "noteRequest" }] }]);
  });

  test("keeps nothing of the headers", () => {
    const kept = [fold.machine.config, ...Object.getOwnPropertySymbols(fold).map((key) => fold[key])];
    expect(inspect(kept, { depth: null })).toContain("Fetch the order.");
    expect(inspect(kept, { depth: null })).not.toContain("example-secret");
  });

  test("can be played to a refund by the offered moves alone", () => {
    const { nextRows } = readDefinition(fold, "desk");
    const rows = [];
    for (const label of [
      "gaveOrderId",
      "findOrder done",
      "wantsRefund",
      "issueRefund error",
      "managerAgreed",
      "issueRefund done",
    ]) {
      rows.push(nextRows(play(fold, rows)).find((move) => move.label === label).row);
    }
    expect(rows[1].payload).toEqual({ result: { orderId: "orderId", amount: 0 } });
    expect(play(fold, rows).value).toEqual({ helping: "refunded" });
    expect(nextRows(play(fold, [...rows, signal("saidGoodbye")]))).toEqual([]);
  });
});

describe("tools", () => {
  test("are counted across states, and a state that names itself calls again", () => {
    const fold = fromSolmyr({
      initial: "outer",
      states: {
        outer: state({
          invoke: calling("constructor", to("end"), to("end")),
          initial: "v1.0",
          states: { "v1.0": state({ invoke: calling("constructor", to("#m.end"), to("v1.0")) }) },
        }),
        end: state(),
      },
    });
    const ids = (rows) => awaitedTools(play(fold, rows)).map(({ nodeId }) => nodeId);
    expect(ids([])).toEqual(["constructor-2", "constructor-1"]);
    expect(ids([answer("constructor-2", { error: "again" })])).toEqual(["constructor-3", "constructor-1"]);
    expect(play(fold, [answer("constructor-1", { result: 1 })]).status).toBe("done");
  });

  test("are awaited no longer once a guard has refused their result", () => {
    const invoke = calling("score", to("end", { guard: { type: "high" } }), to("end"));
    const fold = fromSolmyr({
      guards: { high: "event.output.score > 5" },
      machine: { initial: "a", states: { a: state({ invoke }), end: state() } },
    });
    expect(play(fold, [answer("score-1", { result: { score: 6 } })]).value).toBe("end");
    const refused = play(fold, [answer("score-1", { result: { score: 5 } })]);
    expect([refused.value, refused.context.score, awaitedTools(refused)]).toEqual(["a", 5, []]);
  });
});

test("a stale tool row's choices don't reach an `always`", () => {
  const fold = fromSolmyr({
    initial: "a",
    states: {
      a: state({ invoke: calling("t", to("b"), to("b")), on: { skip: to("b") } }),
      b: state({ always: [to("c", { guard: { type: "vip" } })] }),
      c: state(),
    },
  });
  const row = answer("t-1", { result: 1, $guards: { vip: true } });
  expect([play(fold, [row]).value, play(fold, [signal("skip"), row]).value]).toEqual(["c", "b"]);
});

describe("guards", () => {
  const guarded = (guards, events) => ({
    guards,
    events,
    context: { order: { total: 3 } },
    machine: { initial: "a", states: { a: state({ on: { go: to("b", { guard: { type: "ok" } }) } }), b: state() } },
  });

  test.each([
    "event.n > context.order.total;",
    "event.n > 3 // the limit",
    "(event.n as number | undefined)! > context.order!.total && 'a! as b'.length !== 0",
  ])("read %s", (ok) => {
    const fold = fromSolmyr(guarded({ ok }));
    expect([3, 4].map((n) => play(fold, [signal("go", { n })]).value)).toEqual(["a", "b"]);
  });

  test.each(["event.n >", "({ event }) => event.n > 3", "a) || (b", ""])("refuse %j", (ok) => {
    expect(() => fromSolmyr(guarded({ ok }))).toThrow("guards.ok can't be read");
  });

  test("without a definition are chosen in the payload, even past a strict schema", () => {
    const strict = JSON.stringify({ type: "object", properties: {}, additionalProperties: false });
    const fold = fromSolmyr(guarded({}, { go: strict }));
    const given = (payload) => play(fold, [signal("go", payload)]);
    expect([{}, { $guards: { ok: false } }, { $guards: { ok: true }, extra: 1 }].map((p) => given(p).value)).toEqual([
      "a",
      "a",
      "a",
    ]);
    expect(given({ $guards: { ok: true } }).value).toBe("b");
    expect(given({ $guards: { ok: true } }).context).toEqual({ order: { total: 3 } });
  });

  test("without a definition are offered with the move that leads to them, or alone", () => {
    const states = {
      a: state({ on: { go: to("b") } }),
      b: state({ always: [to("c", { guard: { type: "vip" } })] }),
      c: state(),
    };
    const { fold, nextRows } = readDefinition({ initial: "a", states }, "m");
    const [go] = nextRows(play(fold, []));
    expect(play(fold, [go.row]).value).toBe("c");
    const [decide] = nextRows(play(fold, [signal("go")]));
    expect(play(fold, [signal("go"), decide.row]).value).toBe("c");
    expect(play(fromSolmyr({ initial: "b", states }), [], { $guards: { vip: true } }).value).toBe("c");
  });
});

test("every mistake is listed with its path", () => {
  const broken = {
    description: 1,
    meta: { ai: "yes" },
    on: { a: { target: 2, guard: "g", actions: {} }, b: "ok", c: to("nowhere"), "*": to("ok") },
    always: to("ok"),
    invoke: { src: "fetch", input: {}, onDone: [to("ok")] },
    initial: "missing",
    states: { child: null },
  };
  const machine = {
    initial: "ok",
    states: { ok: state({ on: [], states: 1, meta: true, invoke: "x", always: null }), broken },
  };
  const inMachine = `ok.meta ok.on ok.invoke ok.states broken.description broken.meta.ai broken.on.a.description
    broken.on.a.target broken.on.a.guard broken.on.a.actions.type broken.on.b broken.on.c.target broken.on.* broken.always
    broken.invoke.src broken.invoke.input.name broken.invoke.onDone broken.invoke.onError broken.initial broken.states.child`;
  let error = null;
  try {
    fromSolmyr({ workflow: { machine, context: [], guards: { g: 1 }, events: { a: "{" } } });
  } catch (thrown) {
    error = thrown;
  }
  const paths = [...inMachine.split(/\s+/).map((path) => `machine.states.${path}`), "context", "guards.g", "events.a"];
  expect(error.code).toBe("SOLMYR_INVALID");
  expect(error.details.mistakes.map(({ path }) => path.slice(1).join(".")).sort()).toEqual(paths.sort());
  expect(error.message).toContain("workflow.machine.states.broken.invoke.onError is missing.");
});

test("a definition with nothing to draw, or without end, is refused", () => {
  for (const empty of [null, "text", { machine: {} }, { workflow: 1 }, { states: {} }]) {
    expect(() => fromSolmyr(empty)).toThrow("A Solmyr definition is");
  }
  const loop = state({ states: {} });
  loop.states.again = loop;
  expect(() => fromSolmyr(loop)).toThrow("Split it.");
});
