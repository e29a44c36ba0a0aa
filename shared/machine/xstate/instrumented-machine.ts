import type { AnyMachineSnapshot, AnyStateMachine, AnyStateNode, MachineContext } from "xstate";
import { FoldbackError } from "../../values/error.ts";
import type { Callback } from "../callback.ts";
import type { MachineEvent } from "../event.ts";
import type { StepRules } from "../step-rules.ts";
import { assigners, type Implementation, ownTransitions, resolve, stateNodes } from "./implementations.ts";
import { actorStandIn, INERT_SCOPE } from "./inert-scope.ts";

// A twin is a private copy of a machine, made by the machine's own XState, in which every function of the user's has
// become a request to a host. XState still decides what is called and when; the host decides how, and can take notes.

/** `run` gives a guard's verdict, an assigner's new context, or an output. */
export interface Call extends Callback {
  id: number;
  run(context: MachineContext, event: MachineEvent): unknown;
}

export interface InstrumentHost {
  call(call: Call, context: MachineContext, event: MachineEvent): unknown;
  /** Brackets the evaluation of one transition's guard. */
  tryTransition(id: string, evaluate: () => boolean): boolean;
  entered(state: string): void;
}

export interface InstrumentedMachine {
  machine: AnyStateMachine;
  calls: Call[];
  transitionIds: Map<unknown, string>;
}

interface Args {
  context: MachineContext;
  event: MachineEvent;
}

type Check = (snapshot: AnyMachineSnapshot, args: Args) => boolean;
type Resolve = (scope: unknown, snapshot: AnyMachineSnapshot, args: Args, ...rest: unknown[]) => unknown[];

const asGuard = (check: Check): never => Object.assign(() => false, { check }) as never;
const asAction = (resolve: Resolve): never => Object.assign(() => {}, { resolve }) as never;

function refuseSpawn(): never {
  throw new FoldbackError(
    "XSTATE_SPAWN_UNSUPPORTED",
    "a fold can't spawn an actor. Do the work in a <Task>, and read its row with taskOutput().",
  );
}

function paramsReader(params: unknown): (context: MachineContext, event: MachineEvent) => unknown {
  return typeof params === "function" ? (context, event) => params({ context, event }) : () => params;
}

export function instrument(original: AnyStateMachine, rules: StepRules, host: InstrumentHost): InstrumentedMachine {
  const isLive = rules === "live";
  const machine = original.provide({}) as AnyStateMachine;
  const calls: Call[] = [];
  const transitionIds = new Map<unknown, string>();
  const { self, system } = INERT_SCOPE;
  const spawn = isLive ? (_: unknown, options?: { id?: string }) => actorStandIn(options?.id ?? "child") : refuseSpawn;

  function define(callback: Callback, run: Call["run"], lasting = true): Call {
    const call = { id: lasting ? calls.length : 0, ...callback, run };
    if (lasting) calls.push(call);
    return call;
  }

  function guard(reference: unknown, state: string): Check {
    const { name, implementation, params } = resolve(original, "guards", reference);
    if (implementation?.check) {
      const { check } = implementation;
      const copy = { ...implementation, guards: implementation.guards?.map((part) => asGuard(guard(part, state))) };
      return (snapshot, args) => check(snapshot, args, copy);
    }
    const readParams = paramsReader(params);
    const call = define({ role: "guard", name, functions: [implementation], state }, (context, event) => {
      if (implementation) return implementation({ context, event }, readParams(context, event));
      // In a simulation, the user answers for a guard that has no code.
      const answer = isLive ? (event.$guards as Record<string, unknown> | undefined)?.[name as string] : undefined;
      if (answer === undefined) throw new Error("it is not implemented");
      return answer;
    });
    return (_, { context, event }) => Boolean(host.call(call, context, event));
  }

  function assigner({ assignment }: Implementation, params: unknown): Call["run"] {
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
      for (let i = 0; i < keys.length; i++) updated[keys[i]] = updates[i];
      return updated;
    };
  }

  /** Keeps the actions that can change state or context. A fold discards all the others. */
  function actions(references: readonly unknown[], state: string, lasting = true): never[] {
    return references.flatMap((reference) => {
      const { name, implementation, params } = resolve(original, "actions", reference);
      const type = implementation?.type;
      if (!implementation?.resolve) return [];
      if (type === "xstate.assign") {
        const callback: Callback = { role: "assigner", name, functions: assigners(implementation), state };
        const call = define(callback, assigner(implementation, params), lasting);
        return asAction((_, snapshot, args) => [{ ...snapshot, context: host.call(call, args.context, args.event) }]);
      }
      const refused = type === "xstate.spawnChild" && !isLive;
      const raises = type === "xstate.raise" && implementation.delay === undefined;
      if (!refused && !raises && type !== "xstate.enqueueActions") return [];
      const call = define({ role: "action", name: name ?? type, functions: [], state }, refuseSpawn, lasting);
      return asAction((scope, snapshot, args, _params, _self, extra) => {
        const given = (): unknown => paramsReader(params)(args.context, args.event);
        const run = (): unknown => implementation.resolve?.(scope, snapshot, args, given(), implementation, extra)[2];
        const queued = host.call(refused ? call : { ...call, run }, args.context, args.event) as unknown[] | undefined;
        return [snapshot, undefined, queued && actions(queued, state, false)];
      });
    });
  }

  function rewire(node: AnyStateNode): void {
    const state = node.id;
    const noteEntry = asAction((_, snapshot) => {
      host.entered(state);
      return [snapshot];
    });
    node.entry = [noteEntry, ...actions(node.entry, state)];
    node.exit = actions(node.exit, state);
    Object.assign(node.initial, { actions: actions(node.initial.actions, state) });
    Object.defineProperty(node, "invoke", { value: [] });
    for (const { id, definition } of ownTransitions(node)) {
      transitionIds.set(definition, id);
      definition.actions = actions(definition.actions, state);
      if (!definition.guard) continue;
      const check = guard(definition.guard, state);
      definition.guard = asGuard((snapshot, args) => host.tryTransition(id, () => check(snapshot, args)));
    }
    const { output } = node;
    if (typeof output !== "function") return;
    const callback: Callback = { role: "output", name: null, functions: [output], state };
    const call = define(callback, (context, event) => output({ context, event, self }));
    node.output = ({ context, event }: Args) => host.call(call, context, event);
  }

  const { context } = original.config;
  const callback: Callback = { role: "context initializer", name: null, functions: [context], state: machine.root.id };
  const initializer = define(callback, (_, { input }) => context({ input, spawn, self }));
  if (typeof context === "function") {
    const initialize = ({ input }: { input: unknown }): unknown => host.call(initializer, {}, { type: "", input });
    machine.config = { ...original.config, context: initialize };
  }
  for (const node of stateNodes(machine.root)) rewire(node);
  return { machine, calls, transitionIds };
}
