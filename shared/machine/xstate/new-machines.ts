import type { AnyStateMachine, AnyStateNode } from "xstate";

/**
 * Tells of every machine that this copy of XState builds from now on, and of each whose transitions it rejects. It
 * changes XState's `StateNode` class.
 */
export function watchNewMachines(
  { prototype }: { prototype: object },
  built: (machine: AnyStateMachine) => void,
  rejected?: (machine: AnyStateMachine, error: unknown) => void,
): void {
  const { _initialize } = prototype as { _initialize(): void };
  Object.assign(prototype, {
    _initialize(this: AnyStateNode) {
      try {
        _initialize.call(this);
      } catch (error) {
        if (!this.parent) rejected?.(this.machine, error);
        throw error;
      }
      if (!this.parent) built(this.machine);
    },
  });
}
