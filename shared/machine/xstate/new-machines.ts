import type { AnyStateMachine, AnyStateNode } from "xstate";

/** Tells of every machine that this copy of XState builds from now on. It changes XState's `StateNode` class. */
export function watchNewMachines(
  { prototype }: { prototype: object },
  built: (machine: AnyStateMachine) => void,
): void {
  const { _initialize } = prototype as { _initialize(): void };
  Object.assign(prototype, {
    _initialize(this: AnyStateNode) {
      _initialize.call(this);
      if (!this.parent) built(this.machine);
    },
  });
}
