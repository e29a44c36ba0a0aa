import type { AnyActorScope } from "xstate";
import { stateless } from "../../values/hidden-state.ts";

function nothing(): void {}

/** Stands where a live actor's reference would. It takes no event. */
export function actorStandIn(id: string, getSnapshot?: () => unknown): object {
  const refuse = (): never => {
    throw new Error(`the actor "${id}" does not run in a replay, so it has no snapshot. Have it send an event.`);
  };
  const toJSON = (): object => ({ xstate$$type: 1, id });
  const methods = { send: nothing, toJSON, getSnapshot: getSnapshot ?? refuse };
  Object.values(methods).forEach(stateless);
  return { id, sessionId: id, ...methods };
}

/**
 * What XState asks of an actor while it takes a step. Public `transition` builds a real actor for each step, which
 * costs more than the step. `inspect` gets XState's inspection events.
 */
export function inertScope(self: object, inspect: (event: never) => void): AnyActorScope {
  const scope = {
    id: "",
    sessionId: "",
    self,
    system: { get: nothing, getAll: () => ({}), _sendInspectionEvent: inspect },
    defer: nothing,
    emit: nothing,
    logger: nothing,
    stopChild: nothing,
    actionExecutor: nothing,
  };
  return scope as unknown as AnyActorScope;
}
