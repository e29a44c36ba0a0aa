import type { AnyStateMachine } from "xstate";
import { withContext } from "../machine/xstate/implementations.ts";
import { isObject } from "../values/entries.ts";
import { MutationGuard } from "./mutation-guard.ts";

const pristine = new WeakMap<AnyStateMachine, { machine: AnyStateMachine; guard: MutationGuard }>();

/**
 * The machine as it was when first seen. XState puts the very objects of a context that is no function into its
 * snapshots, so a caller who sorts a snapshot's list may have changed how the machine starts.
 */
export function pristineMachine(original: AnyStateMachine): AnyStateMachine {
  if (!isObject(original.config.context)) return original;
  const known = pristine.get(original);
  if (known && !known.guard.changed()) return known.machine;
  const machine = known ? withContext(original, known.guard.copyAsNoted(known.machine.config.context)) : original;
  pristine.set(original, { machine, guard: new MutationGuard([machine.config.context]) });
  return machine;
}
