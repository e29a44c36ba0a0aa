import type { AnyActorScope } from "xstate";

const nothing = (): void => {};

/** Stands where a live actor's reference would. It takes no event and has no state. */
export function actorStandIn(id: string): object {
  return {
    id,
    sessionId: id,
    send: nothing,
    toJSON: () => ({ xstate$$type: 1, id }),
    getSnapshot: () => {
      throw new Error(`the actor "${id}" does not run in a replay, so it has no snapshot. Have it send an event.`);
    },
  };
}

/** What XState asks of an actor while it takes a step. Building a real one for each step costs most of the step. */
export const INERT_SCOPE = {
  id: "",
  sessionId: "",
  self: actorStandIn("self"),
  system: { get: nothing, getAll: () => ({}), _sendInspectionEvent: nothing },
  defer: nothing,
  emit: nothing,
  logger: nothing,
  stopChild: nothing,
  actionExecutor: nothing,
} as unknown as AnyActorScope;
