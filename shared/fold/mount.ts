import type { AnyStateMachine } from "xstate";
import { isMachine } from "../machine/xstate/implementations.ts";
import { FoldbackError } from "../values/error.ts";
import { remembered } from "../values/groups.ts";
import type { Declaration } from "./cached-fold.ts";
import { checkSources, type EventSource } from "./sources.ts";

export interface MachineOptions {
  /** Tells this machine from the workflow's others. */
  id: string;
  input?: unknown;
  events?: readonly EventSource[];
}

const mounted = new WeakMap<object, Map<string, AnyStateMachine>>();

export function outsideWorkflowError(): FoldbackError {
  return new FoldbackError(
    "XSTATE_OUTSIDE_WORKFLOW",
    "useSmithersMachine() was called outside a workflow. Call it in a component below smithers(() => …).",
  );
}

/** Checks one call of the hook. One `ctx` is one render, in which an id can belong to only one machine. */
export function declare(
  ctx: object,
  machine: AnyStateMachine,
  options: MachineOptions,
  undeclared: readonly EventSource[],
): Declaration {
  const id = options?.id;
  if (typeof id !== "string" || id.trim() === "") {
    throw new FoldbackError("XSTATE_MACHINE_ID_REQUIRED", 'A machine needs an id: pass { id: "name" } in its options.');
  }
  if (!isMachine(machine)) {
    throw new FoldbackError("XSTATE_MACHINE_INVALID", `"${id}" is not an XState v5 machine.`, { machineId: id });
  }
  const machines = remembered(mounted, ctx, () => new Map());
  if ((machines.get(id) ?? machine) !== machine) {
    throw new FoldbackError(
      "XSTATE_MACHINE_ID_CONFLICT",
      `Two machines have the id "${id}" in one render. Give each its own, and define them outside the component.`,
      { machineId: id },
    );
  }
  machines.set(id, machine);
  const sources = options.events ?? undeclared;
  checkSources(id, sources);
  return { id, machine, input: options.input, sources };
}
