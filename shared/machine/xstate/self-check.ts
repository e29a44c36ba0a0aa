import type { AnyStateMachine } from "xstate";
import { type Intercept, ObservedMachine } from "../observed-machine.ts";
import type { Step } from "../step.ts";
import { snapshotOf } from "./configuration.ts";
import { FastMachine } from "./fast-machine.ts";
import { machineLike } from "./implementations.ts";
import type { InstrumentedMachine, InstrumentHost } from "./instrumented-machine.ts";
import { PublicMachine } from "./public-machine.ts";
import type { XStateExports } from "./xstate-exports.ts";

const EVENTS = ["REFUSE", "GO"];

/** A small machine that needs each of the internals which `FastMachine` uses. */
function knownConfig({ and, assign, enqueueActions, raise, stateIn }: XStateExports): object {
  const double = assign(({ context }) => ({ count: context.count * 2 }));
  return {
    id: "known",
    context: ({ input }: { input: number }) => ({ count: input }),
    initial: "first",
    states: {
      first: {
        on: {
          REFUSE: { guard: stateIn("second") },
          GO: {
            guard: and([stateIn("#known.first"), ({ context }) => context.count === 1]),
            target: "second",
            actions: [assign({ count: 3 }), raise({ type: "RAISED" })],
          },
        },
      },
      second: { on: { RAISED: { target: "last", actions: enqueueActions(({ enqueue }) => enqueue(double)) } } },
      last: { type: "final" },
    },
    output: ({ context }: { context: { count: number } }) => context.count,
  };
}

/** All that a fold of the known machine shows, as text. */
function foldKnown(machine: AnyStateMachine, instrument: (host: InstrumentHost) => InstrumentedMachine): string {
  const observed = new ObservedMachine(instrument, { tick() {}, ownSnapshot() {} });
  const makeCall: Intercept = (call, context, event) => call.run(context, event);
  const { cursor, step: first } = observed.start(1, makeCall);
  const describe = ({ to, ...step }: Step): unknown[] => {
    const snapshot = snapshotOf(machine, cursor);
    return [step, to.active, snapshot.value, snapshot.status, snapshot.context, snapshot.output];
  };
  const start = describe(first);
  const steps = EVENTS.map((type) => describe(observed.step(cursor, { type }, makeCall)));
  return JSON.stringify([start, steps]);
}

/** Whether the XState that made `sample` gives the same steps through its internals as through public `transition`. */
export function internalsAgree(sample: AnyStateMachine, xstate: XStateExports): boolean {
  try {
    const machine = machineLike(sample, knownConfig(xstate), {});
    const fast = foldKnown(machine, (host) => new FastMachine(machine, "durable", host));
    return fast === foldKnown(machine, (host) => new PublicMachine(machine, "durable", host, xstate));
  } catch {
    return false;
  }
}
