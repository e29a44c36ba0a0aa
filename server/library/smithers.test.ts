import { createContext, createElement } from "react";
import { renderToString } from "react-dom/server";
import { expect, test, vi } from "vitest";
import { assign, createMachine } from "xstate";
import { z } from "zod";
import { rootReset } from "../../e2e/machines/lint-cases.ts";
import { failsToStart } from "../../e2e/machines/shapes.ts";
import * as library from "../../shared/library/xstate.ts";

class SmithersError extends Error {
  constructor(code, summary, details, { cause }) {
    super(summary, { cause });
    Object.assign(this, { code, details });
  }
}
const SmithersContext = createContext(null);
vi.doMock("@smithers-orchestrator/errors/SmithersError", () => ({ SmithersError }));
vi.doMock("@smithers-orchestrator/react-reconciler/context", () => ({ SmithersContext }));
vi.doMock("node:module", async (original) => {
  const require = (await original()).createRequire(import.meta.url);
  return { createRequire: () => Object.assign((name) => require(name), { resolve: (name) => name }) };
});
const hook = await import("./smithers.ts");
const { eventReceived, taskOutput, timedOut, useSmithersMachine: machineState } = hook;

const counter = createMachine({
  context: { seen: [] },
  on: { SAW: { actions: assign({ seen: ({ context, event }) => [...context.seen, event.what] }) } },
});
const saw = (what) => ({ type: "SAW", what });

let runs = 0;
const ctxOf = (more) => ({
  runId: `run-${runs++}`,
  outputRows: () => [{ payload: "output", nodeId: "a", iteration: 0, seq: 1 }],
  signalRows: (signalName) => [{ payload: "signal", signalName, seq: 0, correlationId: null, receivedAtMs: 0 }],
  ...more,
});

const Probe = ({ body }) => void body();

/** What the callback returns or throws in a render. */
function rendered(callback, ctx = ctxOf()) {
  const body = vi.fn(callback);
  try {
    renderToString(createElement(SmithersContext, { value: ctx }, createElement(Probe, { body })));
  } catch (error) {
    return error;
  }
  return body.mock.results[0].value;
}

test("exports all of foldback/xstate, and the hook", () => {
  expect(Object.keys(hook).sort()).toEqual([...Object.keys(library), "useSmithersMachine"].sort());
});

test("folds the rows of the ctx that is being rendered", () => {
  const events = [taskOutput("table", {}, saw), eventReceived("ping", null, {}, saw)];
  expect(rendered(() => machineState(counter, { id: "c", events })).context.seen).toEqual(["signal", "output"]);
});

test.each([
  ["XSTATE_OUTSIDE_WORKFLOW", () => machineState(counter, { id: "c" }), null],
  ["XSTATE_MACHINE_ID_REQUIRED", () => machineState(counter)],
  ["XSTATE_REENTRY_TASK_ID_UNSUPPORTED", () => machineState(rootReset, { id: "c" })],
  ["XSTATE_REENTRY_TASK_ID_UNSUPPORTED", () => hook.lintMachine("c", rootReset)],
  ["XSTATE_FOLD_FAILED", () => machineState(failsToStart, { id: "c" })],
  ["XSTATE_EVENT_SOURCE_INVALID", () => taskOutput("table", {})],
  ["XSTATE_EVENT_SOURCE_INVALID", () => eventReceived("", null, {}, saw)],
])("%s is thrown as an error of Smithers' class", (code, ...args) => {
  const error = rendered(args[0], args[1] === null ? null : ctxOf());
  expect(error).toBeInstanceOf(SmithersError);
  expect(error.code).toBe(code);
});

test("a mapper's error keeps its row and its cause, and Smithers' own passes through", () => {
  const thrown = new Error("no");
  const fail = () => {
    throw thrown;
  };
  const mount = () => machineState(counter, { id: "c", events: [taskOutput("table", {}, fail)] });
  expect(rendered(mount)).toMatchObject({ code: "XSTATE_EVENT_MAP_FAILED", details: { seq: 1 }, cause: thrown });
  expect(rendered(mount, ctxOf({ outputRows: fail }))).toBe(thrown);
});

test.each([
  [true, { kind: z.enum(["signal", "timeout"]), payload: z.unknown().optional() }],
  [true, { payload: z.unknown().optional() }],
  [false, { feedback: z.string() }],
  [false, { feedback: z.string().optional() }],
  [false, { kind: z.literal("signal") }],
  [false, { kind: z.string(), reviewer: z.string() }],
])("timedOut accepts only an output that can hold a timeout (%s, case %#)", (accepted, shape) => {
  const schema = z.object(shape);
  for (const target of [schema, "reviewWait", "review_wait", { [Symbol.for("drizzle:Name")]: "review_wait" }]) {
    const mount = () => machineState(counter, { id: "c", events: [timedOut(target, {}, saw)] });
    const { code } = rendered(mount, ctxOf({ _zodToKeyName: new Map([[schema, "reviewWait"]]) }));
    expect(code).toBe(accepted ? undefined : "TASK_OUTPUT_SCHEMA_INVALID");
  }
});
