import type {
  AnyActor,
  AnyEventObject,
  AnyTransitionDefinition,
  InspectedMicrostepEvent,
  InspectionEvent,
} from "xstate";
import { isObject } from "../../values/entries.ts";

// XState's inspection tells when an event is sent, but not when it is taken, and is silent about a crash and about
// timers. These hooks sit on one actor or one system, and pass every call, result and exception through unchanged.

type Method = (this: unknown, ...args: never[]) => unknown;

export interface ActionRun {
  type: string;
  exec?: (...args: unknown[]) => void;
}

interface ActorInternals {
  mailbox: { _process(event: AnyEventObject): void };
  _process(event: AnyEventObject): void;
  _actorScope: { actionExecutor(action: ActionRun): void };
  _processingStatus: number;
  _systemId?: string;
}

const RUNNING = 1;
const STOPPED = 2;

function internalsOf(actor: AnyActor): ActorInternals {
  return actor as unknown as ActorInternals;
}

/** Not enumerable, so that the object prints and compares as before. */
function override(target: object, name: string, value: Method): void {
  Object.defineProperty(target, name, { value, writable: true, configurable: true });
}

/** True of XState 5's actors, and not of those of XState 6. */
export function isHookable(actor: AnyActor): boolean {
  const { mailbox, _actorScope } = internalsOf(actor);
  return "_initState" in actor && isObject(mailbox) && "_process" in mailbox && isObject(_actorScope);
}

export function isStopped(actor: AnyActor): boolean {
  return internalsOf(actor)._processingStatus === STOPPED;
}

export function parentOf(actor: AnyActor): AnyActor | undefined {
  return actor._parent as AnyActor | undefined;
}

export function systemIdOf(actor: AnyActor): string | undefined {
  return actor.systemId ?? internalsOf(actor)._systemId;
}

export function isRestored({ options }: AnyActor): boolean {
  return Boolean(options.snapshot ?? options.state);
}

export function transitionsIn(microstep: InspectedMicrostepEvent): AnyTransitionDefinition[] {
  return microstep._transitions;
}

/** An event by which XState drives an actor's own logic, and which the app never sees. */
export function isInternalEvent(type: string): boolean {
  return /^xstate\.(init$|stop$|promise\.|observable\.)/.test(type);
}

/** Each `begin` gives what to call when that work is over, whether or not it threw. None may throw. */
export interface ActorHooks {
  beginStart(): (() => void) | undefined;
  beginEvent(event: AnyEventObject): (() => void) | undefined;
  /** XState has come to an action. Before the actor's start, it runs later. */
  reachAction(action: ActionRun): void;
  beginAction(action: ActionRun): (() => void) | undefined;
}

function until<Result>(end: (() => void) | undefined, work: () => Result): Result {
  try {
    return work();
  } finally {
    end?.();
  }
}

/** To be called while the actor is being constructed. */
export function hookActor(actor: AnyActor, hooks: ActorHooks): void {
  const internals = internalsOf(actor);
  const { start } = actor;
  override(actor, "start", function () {
    const end = internals._processingStatus === RUNNING ? undefined : hooks.beginStart();
    return until(end, () => start.call(this));
  });

  // A stop gives the actor a new mailbox, which calls the actor's own method.
  const take = internals._process;
  const hooked = (event: AnyEventObject): void => until(hooks.beginEvent(event), () => take.call(actor, event));
  override(actor, "_process", hooked);
  internals.mailbox._process = hooked;

  const { actionExecutor } = internals._actorScope;
  internals._actorScope.actionExecutor = (action) => {
    hooks.reachAction(action);
    const exec = (...args: unknown[]): void => until(hooks.beginAction(action), () => action.exec?.(...args));
    actionExecutor({ ...action, exec });
  };
}

/** As `system.inspect`, but the events lack `rootId`. To add that, XState copies each, at more cost than a small step. */
export function hookInspection({ system }: AnyActor, inspect: (inspection: InspectionEvent) => void): void {
  const internals = system as unknown as { _sendInspectionEvent(inspection: InspectionEvent): void };
  const send = internals._sendInspectionEvent;
  internals._sendInspectionEvent = (inspection) => {
    send(inspection);
    inspect(inspection);
  };
}

export interface TimerHooks {
  /** `id` is undefined for a timer that nothing can name. Gives the `begin` of its firing. */
  set(owner: AnyActor, id: string | undefined, event: AnyEventObject, ms: number): (() => () => void) | undefined;
  cancel(owner: AnyActor, id: string): void;
  cancelAll(owner: AnyActor): void;
}

export function hookTimers({ system }: AnyActor, hooks: TimerHooks): void {
  const { scheduler, _clock: clock } = system;
  const { schedule, cancel, cancelAll } = scheduler;
  scheduler.schedule = (source, target, event, delay, id) => {
    const beginFiring = hooks.set(source as AnyActor, id, event, delay);
    // The clock may be shared, so it is ours only until XState has handed over this timer's callback.
    const own = Object.getOwnPropertyDescriptor(clock, "setTimeout");
    const restore = (): void => {
      if (own) Reflect.defineProperty(clock, "setTimeout", own);
      else Reflect.deleteProperty(clock, "setTimeout");
    };
    const value = (fire: () => void, ms: number): unknown => {
      restore();
      return clock.setTimeout(() => until(beginFiring?.(), fire), ms);
    };
    Reflect.defineProperty(clock, "setTimeout", { value, configurable: true });
    until(restore, () => schedule(source, target, event, delay, id));
  };
  scheduler.cancel = (source, id) => {
    hooks.cancel(source as AnyActor, id);
    cancel(source, id);
  };
  scheduler.cancelAll = (source) => {
    hooks.cancelAll(source as AnyActor);
    cancelAll(source);
  };
}

/**
 * Tells of each root actor of this class before it works out its first state, or, where the class has no such step,
 * as it starts. Gives a function that undoes this.
 */
export function hookRoots({ prototype }: { prototype: object }, found: (root: AnyActor) => void): () => void {
  const name = "_initState" in prototype ? "_initState" : "start";
  const original = (prototype as Record<string, Method>)[name];
  override(prototype, name, function (...args) {
    if (!parentOf(this as AnyActor)) found(this as AnyActor);
    return original.apply(this, args);
  });
  return () => override(prototype, name, original);
}
