import type { MachineEvent } from "./event.ts";
import type { Configuration } from "./xstate/configuration.ts";
import type { Call } from "./xstate/instrumented-machine.ts";

export interface Microstep {
  transitions: string[];
  entered: string[];
}

/** What XState did with one event. Events that took the same way share one. */
export interface Step {
  fate: "moved" | "updated" | "blocked" | "ignored" | "failed";
  to: Configuration;
  /** Only those that took a transition. A very long step keeps its first few hundred. */
  microsteps: Microstep[];
  /** Every state entered, once for each entry, and every transition taken. */
  entered: string[];
  taken: string[];
  /** The transitions for the event itself whose guards said no. */
  refused: string[];
}

/** A tree of the calls that XState made for one event type in one configuration. It forks at each guard. */
export class Plan {
  /** The way on after an assigner, or a guard that passed. */
  yes: Plan | undefined = undefined;
  no: Plan | undefined = undefined;

  constructor(
    readonly parent: Plan | undefined,
    /** Undefined at a leaf, which has `step` and `result` in its place. */
    readonly call: Call | undefined,
    /** The event that the call sees, where that is one of XState's own. */
    readonly event: MachineEvent | undefined,
    readonly step?: Step,
    readonly result?: unknown,
  ) {}

  /** The verdicts that lead from the root to here, followed by `last`. */
  verdicts(last: boolean): boolean[] {
    const verdicts = [last];
    for (let plan: Plan = this; plan.parent; plan = plan.parent) verdicts.push(plan.parent.yes === plan);
    return verdicts.reverse();
  }
}
