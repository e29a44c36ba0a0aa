import type { AnyActorScope, AnyMachineSnapshot, AnyStateMachine, AnyStateNode, MachineContext } from "xstate";
import type { Callback } from "../callback.ts";
import type { MachineEvent } from "../event.ts";
import type { StepRules } from "../step-rules.ts";
import { assigners, type Builtin, isFamiliarAction, isFamiliarGuard } from "./builtins.ts";
import { type Configuration, configurationKey, internalConfiguration } from "./configuration.ts";
import { ownTransitions, resolve, stateNodes } from "./implementations.ts";
import { actorStandIn, inertScope } from "./inert-scope.ts";
import {
  answerForMissingGuard,
  type Call,
  type InstrumentedMachine,
  type InstrumentHost,
  refuseSpawn,
  type TransitionTaken,
  withAnsweredGuards,
} from "./instrumented-machine.ts";

// The instrumented machine that uses XState's internals. Each of the user's functions is replaced by a guard or an
// action in the shape of XState's own, which asks the host to make the call.

interface CallArguments {
  context: MachineContext;
  event: MachineEvent;
}

type GuardCheck = (snapshot: AnyMachineSnapshot, args: CallArguments) => boolean;
type ActionResolver = (
  scope: unknown,
  snapshot: AnyMachineSnapshot,
  args: CallArguments,
  params: unknown,
  action: unknown,
  extra: { internalQueue: MachineEvent[] },
) => unknown[];

const MOST_KEPT_CONFIGURATIONS = 100_000;

const asGuard = (check: GuardCheck): never => Object.assign(() => false, { check }) as never;
const asAction = (resolve: ActionResolver): never => Object.assign(() => {}, { resolve }) as never;

function paramsReader(params: unknown): (context: MachineContext, event: MachineEvent) => unknown {
  return typeof params === "function" ? (context, event) => params({ context, event }) : () => params;
}

export class FastMachine implements InstrumentedMachine {
  readonly calls: Call[] = [];
  /** False where one of XState's guards or actions in the machine has a shape that we don't know. */
  isFamiliar = true;
  /** The events that XState has raised in this step and has yet to handle. */
  queued: MachineEvent[] = [];

  readonly copy: AnyStateMachine;
  private readonly scope: AnyActorScope;
  private readonly spawn: unknown;
  private readonly transitions = new Map<unknown, TransitionTaken>();
  private readonly configurations = new Map<string, Configuration>();

  constructor(
    private readonly original: AnyStateMachine,
    private readonly rules: StepRules,
    private readonly host: InstrumentHost,
  ) {
    const spawnStandIn = (_: unknown, options?: { id?: string }): object => actorStandIn(options?.id ?? "child");
    this.spawn = rules === "live" ? spawnStandIn : refuseSpawn;
    const self = actorStandIn("self", () => host.ownSnapshot());
    this.scope = inertScope(self, (seen: { snapshot: AnyMachineSnapshot; _transitions?: unknown[] }) => {
      const taken = seen._transitions?.map((definition) => this.transitions.get(definition) as TransitionTaken);
      if (taken) host.microstep(taken, seen.snapshot);
    });
    this.copy = original.provide({}) as AnyStateMachine;
    this.copy.implementations.guards = withAnsweredGuards(this.copy.implementations.guards, host, rules);
    this.rewireInitializer();
    for (const node of stateNodes(this.copy.root)) this.rewire(node);
  }

  get transitionCount(): number {
    return this.transitions.size;
  }

  start(input: unknown): AnyMachineSnapshot {
    this.queued = [];
    return this.copy.getInitialSnapshot(this.scope, input);
  }

  step(from: AnyMachineSnapshot, event: MachineEvent): AnyMachineSnapshot {
    this.queued = [];
    return this.copy.transition(from, event, this.scope);
  }

  configurationOf(snapshot: AnyMachineSnapshot): Configuration {
    const { configurations } = this;
    const key = configurationKey(snapshot);
    const known = configurations.get(key);
    if (known) return known;
    const configuration = internalConfiguration(key, snapshot);
    if (configurations.size < MOST_KEPT_CONFIGURATIONS) {
      configuration.index = configurations.size;
      configurations.set(key, configuration);
    }
    return configuration;
  }

  /** An action that `enqueueActions` makes during a step isn't `lasting`, and gets no id of its own. */
  private define(callback: Callback, run: Call["run"], lasting = true): Call {
    const call = { id: lasting ? this.calls.length : 0, ...callback, run };
    if (lasting) this.calls.push(call);
    return call;
  }

  private rewireInitializer(): void {
    const { copy, host, spawn } = this;
    const { self } = this.scope;
    const { context } = this.original.config;
    const callback: Callback = { role: "context initializer", name: null, functions: [context], state: copy.root.id };
    const call = this.define(callback, (_, { input }) => context({ input, spawn, self }));
    if (typeof context !== "function") return;
    const initialize = ({ input }: { input: unknown }): unknown => host.call(call, {}, { type: "", input });
    copy.config = { ...copy.config, context: initialize };
  }

  private rewire(node: AnyStateNode): void {
    const { host } = this;
    const state = node.id;
    const noteEntry = asAction((_scope, snapshot, _args, _params, _action, { internalQueue }) => {
      this.queued = internalQueue;
      host.entered(state);
      return [snapshot];
    });
    node.entry = [noteEntry, ...this.actions(node.entry, state)];
    node.exit = this.actions(node.exit, state);
    Object.assign(node.initial, { actions: this.actions(node.initial.actions, state) });
    Object.defineProperty(node, "invoke", { value: [] });
    for (const { id, definition } of ownTransitions(node)) {
      this.transitions.set(definition, { id, hasTarget: Boolean(definition.target?.length) });
      definition.actions = this.actions(definition.actions, state);
      if (!definition.guard) continue;
      const check = this.guard(definition.guard, state);
      definition.guard = asGuard((snapshot, args) => {
        host.trying(id);
        const passed = check(snapshot, args);
        if (!passed) host.refused(id);
        return passed;
      });
    }
    const { output } = node;
    if (typeof output !== "function") return;
    const { self } = this.scope;
    const callback: Callback = { role: "output", name: null, functions: [output], state };
    const call = this.define(callback, (context, event) => output({ context, event, self }));
    node.output = ({ context, event }: CallArguments) => host.call(call, context, event);
  }

  private guard(reference: unknown, state: string): GuardCheck {
    const { name, implementation, params } = resolve(this.original, "guards", reference);
    this.isFamiliar &&= isFamiliarGuard(implementation);
    if (implementation?.check) {
      const { check } = implementation;
      const guards = implementation.guards?.map((part) => asGuard(this.guard(part, state)));
      const rewired = { ...implementation, guards };
      return (snapshot, args) => check(snapshot, args, rewired);
    }
    const readParams = paramsReader(params);
    const run: Call["run"] = implementation
      ? (context, event) => implementation({ context, event }, readParams(context, event))
      : () => answerForMissingGuard(name as string, this.host, this.rules);
    const call = this.define({ role: "guard", name, functions: [implementation], state }, run);
    return (_, { context, event }) => Boolean(this.host.call(call, context, event));
  }

  /** Keeps the actions that can change state or context. A fold discards all the others. */
  private actions(references: readonly unknown[], state: string, lasting = true): never[] {
    const { host } = this;
    return references.flatMap((reference) => {
      const { name, implementation, params } = resolve(this.original, "actions", reference);
      this.isFamiliar &&= isFamiliarAction(implementation);
      if (!implementation?.resolve) return [];
      const type = String(implementation.type);
      if (type === "xstate.assign") {
        const callback: Callback = { role: "assigner", name, functions: assigners(implementation), state };
        const call = this.define(callback, this.assigner(implementation, params), lasting);
        return asAction((_, snapshot, args) => [{ ...snapshot, context: host.call(call, args.context, args.event) }]);
      }
      const isRefused = type === "xstate.spawnChild" && this.rules === "durable";
      const raisesAtOnce = type === "xstate.raise" && implementation.delay === undefined;
      if (!isRefused && !raisesAtOnce && type !== "xstate.enqueueActions") return [];
      const refusal = this.define({ role: "action", name: name ?? type, functions: [], state }, refuseSpawn, lasting);
      return asAction((scope, snapshot, args, _params, _action, extra) => {
        const run = (): unknown => {
          const given = paramsReader(params)(args.context, args.event);
          const [, , enqueued] = implementation.resolve?.(scope, snapshot, args, given, implementation, extra) ?? [];
          return enqueued;
        };
        const call = isRefused ? refusal : { ...refusal, run };
        const enqueued = host.call(call, args.context, args.event) as unknown[] | undefined;
        return [snapshot, undefined, enqueued && this.actions(enqueued, state, false)];
      });
    });
  }

  /** Does what XState's `assign` does, and gives the new context. */
  private assigner({ assignment }: Builtin, params: unknown): Call["run"] {
    const { spawn } = this;
    const { self, system } = this.scope;
    const readParams = paramsReader(params);
    if (typeof assignment === "function") {
      return (context, event) => {
        const update = assignment({ context, event, spawn, self, system }, readParams(context, event));
        return { ...context, ...update };
      };
    }
    const keys = Object.keys(assignment ?? {});
    const values = Object.values(assignment ?? {});
    return (context, event) => {
      const args = { context, event, spawn, self, system };
      const given = readParams(context, event);
      const updates = values.map((value) => (typeof value === "function" ? value(args, given) : value));
      const updated = { ...context };
      for (let index = 0; index < keys.length; index++) updated[keys[index]] = updates[index];
      return updated;
    };
  }
}
