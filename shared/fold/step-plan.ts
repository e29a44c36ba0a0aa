import type { MachineEvent } from "../machine/event.ts";
import type { Step } from "../machine/step.ts";
import type { Call } from "../machine/xstate/instrumented-machine.ts";

/** A tree of the calls that XState made for one event type in one configuration. It forks at each guard. */
export class StepPlan {
  /** What follows an assigner, or a guard that passed. */
  yes: StepPlan | undefined = undefined;
  /** What follows a guard that said no. */
  no: StepPlan | undefined = undefined;

  constructor(
    readonly parent: StepPlan | undefined,
    /** Undefined at a leaf, which has `step` and `result` instead. */
    readonly call: Call | undefined,
    /** The event that the call sees, where that is one of XState's own. */
    readonly event: MachineEvent | undefined,
    readonly step?: Step,
    readonly result?: unknown,
  ) {}

  /** The verdicts that lead from the root to here, followed by `last`. */
  verdicts(last: boolean): boolean[] {
    const verdicts = [last];
    for (let plan: StepPlan = this; plan.parent; plan = plan.parent) verdicts.push(plan.parent.yes === plan);
    return verdicts.reverse();
  }
}
