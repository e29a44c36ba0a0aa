import type { AnyActorLogic, AnyActorScope, AnyMachineSnapshot, AnyStateMachine, AnyStateNode } from "xstate";
import type { Callback } from "../callback.ts";
import { absoluteTarget } from "../chart.ts";
import type { MachineEvent } from "../event.ts";
import { describeGuard } from "../labels.ts";
import type { StepRules } from "../step-rules.ts";
import { assigners, builtinActionOf, isBareFunction, isTimerAction } from "./builtins.ts";
import { publicConfiguration } from "./configuration.ts";
import { machineLike, type OwnTransition, ownTransitions, resolve } from "./implementations.ts";
import {
  answerForMissingGuard,
  type Call,
  type InstrumentedMachine,
  type InstrumentHost,
  refuseSpawn,
  type TransitionTaken,
  withAnsweredGuards,
} from "./instrumented-machine.ts";
import type { XStateExports } from "./xstate-exports.ts";

// The instrumented machine that uses only what XState documents, and is stepped by its `transition`. It is built from a
// config with two kinds of probe: a transition whose guard always says no, which shows how far XState has got in
// choosing, and an action whose `params` function shows that XState has come to it.

type ProbeFunction = (args: { context: object; event: MachineEvent }) => unknown;
type GuardFunction = (args: Parameters<ProbeFunction>[0], params: unknown) => unknown;

/** A fold discards these, and most would look for an actor that isn't there. */
const EFFECTS = /^xstate\.(cancel|emit|log|sendTo|spawnChild|stopChild)$/;

function actionProbe(params: ProbeFunction): object {
  return { type: "foldback.probe", params };
}

function transitionProbe(probe: ProbeFunction): object {
  const guard: ProbeFunction = (args) => {
    probe(args);
    return false;
  };
  return { guard };
}

export class PublicMachine implements InstrumentedMachine {
  readonly calls: Call[] = [];
  readonly configurationOf = publicConfiguration;
  transitionCount = 0;

  readonly copy: AnyStateMachine;
  private readonly guards: Record<string, unknown>;
  /** The transitions of the microstep that is under way. */
  private taken: TransitionTaken[] = [];
  /** The step's event, until the microstep for it is over. */
  private arriving: MachineEvent | undefined;

  constructor(
    private readonly original: AnyStateMachine,
    private readonly rules: StepRules,
    private readonly host: InstrumentHost,
    private readonly xstate: XStateExports,
  ) {
    const named = Object.entries(original.implementations.guards);
    const root = original.root.id;
    this.guards = Object.fromEntries(named.map(([name, guard]) => [name, this.reported(guard, name, root)]));
    const { context, options } = original.config as { context?: unknown; options?: unknown };
    const config = { ...this.stateConfig(original.root), context, options };
    const guards = withAnsweredGuards(this.guards, host, rules);
    this.copy = machineLike(original, config, { ...original.implementations, guards });
  }

  start(input: unknown): AnyMachineSnapshot {
    return this.run(undefined, (logic) => this.xstate.initialTransition(logic, { input })[0]);
  }

  step(from: AnyMachineSnapshot, event: MachineEvent): AnyMachineSnapshot {
    return this.run(event, (logic) => this.xstate.transition(logic, from, event)[0]);
  }

  private run(event: MachineEvent | undefined, act: (logic: AnyActorLogic) => AnyMachineSnapshot): AnyMachineSnapshot {
    const { copy, host } = this;
    // Both of XState's functions first make an actor of the logic, with no input. The probes must not see that start.
    const getInitialSnapshot = (scope: AnyActorScope, given?: { input: unknown }): unknown => {
      Object.assign(scope.self, { getSnapshot: () => host.ownSnapshot() });
      return given ? copy.getInitialSnapshot(scope, given.input) : { status: "active" };
    };
    this.taken = [];
    this.arriving = event;
    const snapshot = act(Object.assign(Object.create(copy), { getInitialSnapshot }));
    this.endMicrostep();
    if (this.rules === "durable" && Object.keys(snapshot.children).length > 0) refuseSpawn();
    return snapshot;
  }

  private endMicrostep(): void {
    const { taken, arriving } = this;
    this.taken = [];
    this.arriving = undefined;
    if (taken.length > 0 || arriving) this.host.microstep(taken);
  }

  private define(callback: Callback, run: Call["run"]): Call {
    const call = { id: this.calls.length, ...callback, run };
    this.calls.push(call);
    return call;
  }

  /** Has the host call a guard of the user's. Anything else is left to XState. */
  private reported(guard: unknown, name: string | null, state: string): unknown {
    if (!isBareFunction(guard)) return guard;
    const call = this.define({ role: "guard", name, functions: [guard], state }, () => false);
    const report: GuardFunction = (args, params) => {
      const run: Call["run"] = (context, event) => (guard as GuardFunction)({ context, event }, params);
      return this.host.call({ ...call, run }, args.context, args.event);
    };
    return report;
  }

  private stateConfig(node: AnyStateNode): object {
    const { id, type, history, target, output, tags, meta } = node.config;
    const handlers = new Map<string, object[]>();
    for (const transition of ownTransitions(node)) {
      const earlier = handlers.get(transition.event) ?? [];
      handlers.set(transition.event, [...earlier, ...this.transitionConfigs(transition, node.id)]);
    }
    const always = handlers.get("");
    handlers.delete("");
    const children = Object.entries(node.states).map(([key, child]) => [key, this.stateConfig(child)]);
    const [initial] = node.initial.target;
    return {
      ...{ id, type, history, target, output, tags, meta, always },
      initial: initial && { target: initial.key, actions: this.actions(node.initial.actions, node.id) },
      entry: [actionProbe(() => this.host.entered(node.id)), ...this.actions(node.entry, node.id)],
      exit: this.actions(node.exit, node.id),
      on: Object.fromEntries(handlers),
      states: Object.fromEntries(children),
    };
  }

  private transitionConfigs({ id, event: descriptor, definition }: OwnTransition, state: string): object[] {
    const { host, original } = this;
    const { guard, target, reenter } = definition;
    this.transitionCount++;
    for (const name of (guard && describeGuard(original, guard)?.missing) || []) {
      const answer: ProbeFunction = () => answerForMissingGuard(name, host, this.rules);
      this.guards[name] ??= this.reported(answer, name, state);
    }
    const before = transitionProbe(({ event }) => {
      const isChoosingForArrival = event === this.arriving && descriptor !== "" && this.taken.length === 0;
      if (!isChoosingForArrival) this.endMicrostep();
      host.trying(id);
    });
    const noteTaken = actionProbe(() => this.taken.push({ id, hasTarget: Boolean(target?.length) }));
    const config = {
      guard: this.reported(guard, null, state),
      target: target?.map((node) => absoluteTarget(node.id)),
      actions: [noteTaken, ...this.actions(definition.actions, state)],
      reenter,
    };
    return [before, config, transitionProbe(() => host.refused(id))];
  }

  /** Keeps the actions that may change state or context, which XState then runs itself. */
  private actions(references: readonly unknown[], state: string): unknown[] {
    return references.flatMap((reference) => {
      const { name, implementation } = resolve(this.original, "actions", reference);
      const builtin = builtinActionOf(implementation) ?? "";
      if (builtin === "xstate.spawnChild" && this.rules === "durable") return actionProbe(refuseSpawn);
      if (!implementation || isBareFunction(implementation) || isTimerAction(reference) || EFFECTS.test(builtin))
        return [];
      const role = builtin === "xstate.assign" ? "assigner" : "action";
      // This call does nothing. It tells the host whose code runs next.
      const call = this.define({ role, name, functions: assigners(implementation), state }, (context) => context);
      return [actionProbe(({ context, event }) => this.host.call(call, context, event)), reference];
    });
  }
}
