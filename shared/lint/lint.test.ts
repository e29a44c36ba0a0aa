import { readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { buildSync } from "esbuild";
import { describe, expect, test } from "vitest";
import { and, assign, createMachine, log, raise, setup } from "xstate";
import expected from "../../e2e/machines/lint-cases.expected.json";
import * as cases from "../../e2e/machines/lint-cases.ts";
import * as shapes from "../../e2e/machines/shapes.ts";
import { lint, lintErrors, refusal } from "./lint.ts";

const require = createRequire(import.meta.url);
const meta = { smithersTaskId: "task" };
const brief = (findings) => findings.map(({ code, state }) => ({ code, state }));
const lintOf = (config) => lint("m", createMachine({ id: "m", initial: "a", ...config }));
const codes = (config) => lintOf(config).map(({ code, state }) => `${code} ${state}`);

/** The machines that a file makes, with everything but XState and zod absorbed by a stand-in. */
function machinesOf(file, xstateName = "xstate", minify = false) {
  const xstate = require(xstateName);
  const machines = [];
  const noting = (make) => (config) => machines[machines.push(make(config)) - 1];
  const absorb = new Proxy(Object, {
    get: (_, key) => (key === Symbol.toPrimitive ? () => "{}" : absorb),
    apply: () => absorb,
    construct: () => absorb,
    getPrototypeOf: () => absorb,
  });
  const setup = (given) => ({ createMachine: noting(xstate.setup(given).createMachine) });
  const modules = { xstate: { ...xstate, setup, createMachine: noting(xstate.createMachine) }, zod: require("zod") };
  const options = { bundle: true, write: false, format: "cjs", packages: "external", logLevel: "silent", minify };
  const [{ text }] = buildSync({ ...options, entryPoints: [file], external: ["*.mdx"], platform: "node" }).outputFiles;
  new Function("require", "module", text)((name) => modules[name] ?? absorb, {});
  return machines;
}

test.each([
  ["xstate", false],
  ["xstate", true],
  ["xstate-5.19", false],
])("the lint cases give exactly their errors on %s (minified: %s)", (xstate, minify) => {
  const machines = machinesOf("e2e/machines/lint-cases.ts", xstate, minify);
  expect(Object.fromEntries(machines.map((machine) => [machine.id, brief(lintErrors("m", machine))]))).toEqual(
    expected,
  );
});

test("Smithers refuses all but the five cases that it misses, for their first finding", () => {
  const missed = ["historyCycle", "initialAction", "parallelCycle", "rootReset", "spawnsInAssign"];
  for (const [id, machine] of Object.entries(cases)) {
    const findings = lintErrors(id, machine);
    expect(findings.map(({ refused }) => refused)).toEqual(expected[id].map(() => !missed.includes(id)));
    expect(refusal(id, machine)).toEqual(missed.includes(id) ? undefined : findings[0]);
  }
});

test("of the recorded projects' machines, only the hotfix has findings", () => {
  const projects = ["examples/release-desk", "e2e/projects/edge-cases", "e2e/projects/moving-sources"];
  const folders = projects.map((project) => `${project}/.smithers/workflows`);
  const files = folders.flatMap((folder) => readdirSync(folder).map((name) => `${folder}/${name}`));
  const machines = files.flatMap((file) => machinesOf(file));
  expect(machines).toHaveLength(14);
  const findings = machines.flatMap((machine) => lint(machine.id, machine));
  expect(findings.map(({ code, place }) => `${code} ${place.slice(1).join("/")}`)).toEqual([
    "XSTATE_REENTRY_TASK_ID_UNSUPPORTED patching/meta/smithersTaskId",
    "XSTATE_INVOKE_UNSUPPORTED smokeTesting/invoke/0",
    "XSTATE_AFTER_UNSUPPORTED soaking/after/600000",
    "XSTATE_ACTION_UNSUPPORTED soaking/on/ERROR_SPIKE/0/actions/0",
    "XSTATE_RAISE_UNSUPPORTED promoting/entry/0",
    "XSTATE_SEND_TO_UNSUPPORTED promoting/on/PROMOTED/0/actions/0",
    "XSTATE_ACTION_UNSUPPORTED shipped/entry/0",
    "XSTATE_ENQUEUE_ACTIONS_UNSUPPORTED rolledBack/entry/0",
  ]);
  const recorded = JSON.parse(readFileSync("examples/release-desk/expected.json", "utf8"))["hotfix-lint-failure"];
  expect(findings[0].code).toBe(recorded.error.code);
  expect(findings[0].cycle.states).toEqual(["hotfix.patching", "hotfix.smokeTesting"]);
  expect(findings[3].transition).toBe("hotfix.soaking:ERROR_SPIKE:0");
});

test("of the awkward shapes, only the endless one and the dead end have findings", () => {
  expect(Object.values(shapes).flatMap((machine) => lint("m", machine))).toHaveLength(2);
  expect(brief(lint("m", shapes.spins))).toEqual([{ code: "ALWAYS_CYCLE", state: "spins.ping" }]);
  expect(brief(lint("m", shapes.failsToStart))).toEqual([{ code: "STATE_DEAD_END", state: "failsToStart.a" }]);
});

test("within a state, refusals come in Smithers' order", () => {
  const a = { always: { guard: () => false, actions: log() }, on: { GO: { target: "a", actions: "x" } }, exit: "y" };
  Object.assign(a, { entry: raise({ type: "X" }), after: { 5: [] }, invoke: { src: "work" }, meta });
  const order = ["meta", "invoke", "after", "entry", "exit", "on", "always"];
  const refused = lintOf({ states: { a } }).filter((finding) => finding.refused);
  expect(refused.map(({ place }) => place[2])).toEqual(order);
});

test("a self transition that enters nothing is refused, and the message says whose fault that is", () => {
  const [finding] = lintOf({ states: { a: { meta, on: { PING: "a" } } } });
  expect(finding).toMatchObject({ refused: true, cycle: { states: ["m.a"], transitions: ["m.a:PING:0"] } });
  expect(finding.message).toContain("never entered twice, but Smithers counts PING");
});

test("spawn is found in the context initializer and in a named assign", () => {
  const machine = setup({ actions: { hire: assign((args) => ({ ref: args.spawn("work") })) } }).createMachine({
    context: ({ spawn }) => ({ ref: spawn("work") }),
    on: { GO: { actions: "hire" } },
  });
  expect(lint("m", machine).map(({ code, place }) => [code, place])).toEqual([
    ["XSTATE_SPAWN_UNSUPPORTED", ["context"]],
    ["XSTATE_SPAWN_UNSUPPORTED", ["on", "GO", 0, "actions", 0]],
  ]);
});

test("none of the user's functions is run", () => {
  let calls = 0;
  const call = () => calls++;
  const GO = { guard: { type: "g", params: call }, target: "b", actions: assign(call) };
  const states = { a: { meta, on: { GO } }, b: { meta: { smithersTaskId: call }, type: "final", output: call } };
  const machine = setup({ guards: { g: call } }).createMachine({
    context: call,
    initial: "a",
    on: { R: ".a" },
    states,
  });
  expect([lint("m", machine).length, calls]).toEqual([1, 0]);
});

describe("warnings", () => {
  const end = { type: "final" };
  const bump = assign({ n: ({ context }) => context.n + 1 });

  test("only the outermost unreachable state is named", () => {
    const island = { initial: "x", states: { x: {} } };
    const a = { on: { GO: ["end", "shadowed"] } };
    expect(codes({ states: { a, island, shadowed: end, end } })).toEqual([
      "TRANSITION_HIDDEN m.a",
      "STATE_UNREACHABLE m.island",
      "STATE_UNREACHABLE m.shadowed",
    ]);
  });

  test("an onDone that no final state sets off leads nowhere", () => {
    const a = { initial: "x", states: { x: {} }, onDone: "end" };
    expect(codes({ states: { a, end } })).toEqual(["STATE_DEAD_END m.a.x", "STATE_UNREACHABLE m.end"]);
  });

  test("a state is no dead end while an ancestor or another region handles events", () => {
    expect(codes({ on: { NOTE: { actions: bump } }, states: { a: {} } })).toEqual([]);
    const busy = { initial: "x", states: { x: { on: { GO: "end" } }, end } };
    expect(codes({ states: { a: { type: "parallel", states: { resting: {}, busy } } } })).toEqual([]);
  });

  test("an always loop is endless unless it counts towards a guard or changes nothing", () => {
    const exit = { guard: ({ context }) => context.n > 3, target: "end" };
    const loop = (actions) => ({
      states: { a: { always: [exit, "b"] }, b: { always: { target: "a", actions } }, end },
    });
    expect(codes(loop(bump))).toEqual([]);
    expect(codes(loop([]))).toEqual(["ALWAYS_CYCLE m.a"]);
    expect(codes({ states: { a: { always: { actions: bump } } } })).toEqual(["ALWAYS_CYCLE m.a"]);
    expect(codes({ states: { a: { always: "a" } } })).toEqual([]);
    const nested = { a: { initial: "x", states: { x: {} }, always: "b" }, b: { always: "a" } };
    expect(lintOf({ states: nested })[0].cycle.transitions).toEqual(["m.a::0", "m.b::0"]);
  });

  test("an unimplemented guard is found inside a composed one", () => {
    const [finding] = lintOf({
      states: { a: { on: { GO: { guard: and([() => true, "ready"]), target: "end" } } }, end },
    });
    expect(finding).toMatchObject({ code: "GUARD_NOT_IMPLEMENTED", place: ["states", "a", "on", "GO", 0, "guard"] });
    expect(finding.message).toContain('"ready"');
  });

  const looping = (smithersTaskId, back, b = {}) => ({
    states: {
      a: { on: { GO: { target: "work", actions: bump } } },
      work: { meta: { smithersTaskId }, on: { GO: "b" } },
      b: { ...b, on: { BACK: { target: "work", actions: back }, GO: { target: "end", actions: bump }, ...b.on } },
      end,
    },
  });
  const byCount = ({ n }) => `work-${n}`;

  test.each([
    ["reads nothing", looping(() => "work", bump)],
    ["reads a key that is set only before and after the cycle", looping(byCount, assign({ other: 1 }))],
    [
      "reads a key that the assigner's text leaves out",
      looping(
        (c) => `w${c.n}`,
        assign(() => ({ other: 1 })),
      ),
    ],
  ])("a task id repeats if it %s", (_, config) => {
    expect(codes(config)).toEqual(["TASK_ID_REPEATS m.work"]);
  });

  test.each([
    ["on the way back", looping(byCount, bump)],
    ["on entry to a state on the cycle", looping(byCount, [], { entry: bump })],
    ["by a targetless handler", looping(byCount, [], { on: { NOTE: { actions: bump } } })],
    [
      "by an assigner that may set anything",
      looping(
        byCount,
        assign(({ event }) => event.patch),
      ),
    ],
    ["nowhere, but the function can't be read", looping((context) => byCount(context), [])],
  ])("a task id is left alone if its key is set %s", (_, config) => {
    expect(codes(config)).toEqual([]);
  });
});
