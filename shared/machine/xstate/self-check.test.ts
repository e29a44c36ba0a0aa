import { describe, expect, test, vi } from "vitest";
import * as latest from "xstate";
import * as oldest from "xstate-5.19";
import { ALTERATIONS, alteredXState } from "../../../e2e/support/altered-xstate.ts";
import { randomEvents, randomMachine } from "../../../e2e/support/random-machine.ts";
import { Fold } from "../../fold/fold.ts";
import { UserCodeMonitor } from "../../fold/user-code-monitor.ts";
import { snapshotOf } from "./configuration.ts";
import { introduceXState } from "./instrument.ts";
import { internalsAgree } from "./self-check.ts";

function foldOf(machine, events, rules = "durable") {
  const options = { runId: "run", machineId: "m", input: undefined, rules, monitor: new UserCodeMonitor() };
  const fold = new Fold(machine, options);
  fold.append(events, [...events.keys()], 0);
  fold.at(events.length);
  return fold;
}

const view = ({ value, context, status, output }) => ({ value, context, status, output });

/** XState's own snapshots, up to the first event that it throws on. */
function expectedViews({ initialTransition, transition }, machine, events) {
  let [snapshot] = initialTransition(machine);
  const views = [view(snapshot)];
  try {
    for (const event of events) {
      if (snapshot.status === "active") [snapshot] = transition(machine, snapshot, event);
      views.push(view(snapshot));
    }
  } catch {}
  return views;
}

test.each([
  ["5.19", oldest],
  ["the latest", latest],
])("the internals of XState %s pass", (_, xstate) => {
  expect(internalsAgree(xstate.createMachine({}), xstate)).toBe(true);
});

describe.each(Object.keys(ALTERATIONS).filter((name) => !name.startsWith("__")))("where %s", (alteration) => {
  const xstate = alteredXState(alteration);
  const transition = vi.fn(xstate.transition);
  introduceXState(xstate.StateMachine, { ...xstate, transition });

  test("the self-check fails", () => {
    expect(internalsAgree(xstate.createMachine({}), xstate)).toBe(false);
  });

  test("public transition gives XState's snapshots, and the fates that a sound copy has", () => {
    let stepCount = 0;
    for (let seed = 0; seed < 25; seed++) {
      const machine = randomMachine(seed, { xstate });
      const events = randomEvents(seed, 25);
      const fold = foldOf(machine, events);
      const expected = expectedViews(xstate, machine, events);
      const folded = expected.map((_, count) => view(snapshotOf(machine, fold.at(count))));
      expect(folded, `seed ${seed}`).toEqual(expected);
      const outline = ({ fate, entered, refused }) => ({ fate, entered, refused });
      const sound = foldOf(randomMachine(seed), events);
      expect(fold.steps.map(outline), `seed ${seed}`).toEqual(sound.steps.map(outline));
      stepCount += fold.steps.length;
    }
    expect(stepCount).toBeGreaterThan(300);
    expect(transition.mock.calls.length).toBeGreaterThan(stepCount);
  });
});

describe("the public way", () => {
  const xstate = alteredXState("_transitions is renamed");
  const { assign, createMachine, fromPromise, sendTo } = xstate;
  introduceXState(xstate.StateMachine, xstate);

  test("stops a step that never ends", () => {
    const states = { idle: { on: { GO: "ping" } }, ping: { always: "pong" }, pong: { always: "ping" } };
    const { failure } = foldOf(createMachine({ initial: "idle", states }), [{ type: "GO" }]);
    expect(failure.code).toBe("FOLD_NEVER_ENDS");
  });

  test("refuses a spawn in a durable fold", () => {
    const actions = assign({ child: ({ spawn }) => spawn(fromPromise(async () => {})) });
    const { failure } = foldOf(createMachine({ on: { GO: { actions } } }), [{ type: "GO" }]);
    expect(failure.code).toBe("XSTATE_SPAWN_UNSUPPORTED");
  });

  test("takes an actor's results and timers from the events, and an answer for a guard without code", () => {
    const work = { invoke: { id: "job", src: "job", onDone: "wait" }, entry: sendTo("nobody", { type: "HI" }) };
    const wait = { after: { 5: { guard: "unwritten", target: "end" } } };
    const machine = createMachine({ id: "m", initial: "work", states: { work, wait, end: {} } });
    const events = [{ type: "xstate.done.actor.job" }, { type: "xstate.after.5.m.wait", $guards: { unwritten: true } }];
    expect(foldOf(machine, events, "live").steps.map(({ to }) => to.value)).toEqual(["wait", "end"]);
  });

  test("keeps an event's answers for the onDone that follows it", () => {
    const work = {
      initial: "a",
      states: { a: { on: { GO: "b" } }, b: { type: "final" } },
      onDone: { guard: "unwritten", target: "end" },
    };
    const machine = createMachine({ initial: "work", states: { work, end: {} } });
    const valueAfter = (unwritten) =>
      foldOf(machine, [{ type: "GO", $guards: { unwritten } }], "live").steps[0].to.value;
    expect([true, false].map(valueAfter)).toEqual(["end", { work: "b" }]);
  });
});
