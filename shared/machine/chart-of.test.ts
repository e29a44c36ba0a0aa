import { expect, test } from "vitest";
import { and, assign, createMachine, fromPromise, not, raise, setup } from "xstate";
import { chartOf } from "./chart-of.ts";
import { toXStateJson } from "./to-json.ts";
import { childMachine } from "./xstate/implementations.ts";

const work = fromPromise(async () => 1);
const labelsOf = (machine) => chartOf(machine).transitions.map(({ label }) => label);
const guardOf = (guard) => chartOf(createMachine({ on: { GO: { guard } } })).transitions[0].guard;

test.each([
  [0, "0 ms"],
  [500, "500 ms"],
  [2000, "2 s"],
  [1001, "1.001 s"],
  [90_000, "1 min 30 s"],
  [600_000, "10 min"],
  [5_400_000, "1 h 30 min"],
  [1_209_600_000, "14 d"],
  ["soon", "soon (5 s)"],
  ["computed", "computed"],
])("a delay of %s reads as %s", (delay, text) => {
  const machine = setup({ delays: { soon: 5000, computed: () => 1 } }).createMachine({ after: { [delay]: {} } });
  expect(labelsOf(machine)).toEqual([`after ${text}`]);
});

test("an arrow says which invoke it follows", () => {
  const onDone = {};
  const machine = setup({ actors: { charge: work, ping: work } }).createMachine({
    on: { "xstate.done.actor.spawned": {} },
    invoke: [
      { src: "charge", onDone, onError: {}, onSnapshot: {} },
      { src: "ping", id: "east", onDone },
      { src: "ping", onDone },
      { src: work, id: "upload", onDone },
      { src: createMachine({ id: "kid" }), onDone },
      { src: work, onDone },
      { src: work, onDone },
    ],
  });
  const others = ["east", "ping 3", "upload", "kid", "actor 6", "actor 7"].map((name) => `${name} done`);
  expect(labelsOf(machine)).toEqual(["spawned done", "charge done", "charge error", "charge snapshot", ...others]);
});

test("child machines are found, whether named, inline or only spawned", () => {
  const [named, inline, spawned] = ["named", "inline", "spawned"].map((id) => createMachine({ id }));
  const machine = setup({ actors: { named, spawned, work } }).createMachine({
    initial: "a.b",
    states: { "a.b": { invoke: [{ src: "work" }, { src: "named" }, { src: inline }] } },
  });
  const { states, spawnable } = chartOf(machine);
  const children = states[1].invokes.map(({ child }) => child && childMachine(machine, child));
  expect(children).toEqual([null, named, inline]);
  expect(spawnable).toEqual(["spawned"]);
});

test("a guard shows its params, and its name holds none of them", () => {
  const over = { type: "over", params: { max: 5, units: ["kg"] } };
  const from = { type: "from", params: ({ event }) => ({ who: event.user }) };
  expect(guardOf(and([over, not(from)]))).toMatchObject({
    label: 'over(max: 5, units: ["kg"]) and not from(who: event.user)',
    name: "over and not from",
  });
  expect(guardOf({ type: "is", params: 3 }).label).toBe("is(3)");
  expect(toXStateJson(chartOf(createMachine({ on: { GO: { guard: over } } }))).on.GO.guard).toBe("over");
});

test("params are read without running a getter or following a cycle for ever", () => {
  const params = {
    get now() {
      throw new Error("ran");
    },
  };
  params.self = params;
  expect(guardOf({ type: "g", params }).label).toBe("g(now: …, self: { now: …, self: { now: …, self: … } })");
});

test("an action is named only where the user named it", () => {
  function tellParent() {}
  const entry = ["note", { type: "track" }, tellParent, () => {}, assign({}), raise({ type: "X" })];
  const named = chartOf(createMachine({ entry })).states[0].entry.filter((action) => action.named);
  expect(named.map(({ label }) => label)).toEqual(["note", "track", "tellParent"]);
});
