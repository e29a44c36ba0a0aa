import type { Fold } from "../fold/fold.ts";
import type { Stepper } from "../fold/stepper.ts";
import type { UserCodeMonitor } from "../fold/user-code-monitor.ts";
import type { Cursor } from "../machine/xstate/configuration.ts";

/** All that it takes to try events on today's code, from one state. */
export interface Rehearsal {
  from: Cursor;
  /** The fold that the state belongs to. A recorded state has none. */
  fold?: Fold;
  stepper: Stepper;
  monitor: UserCodeMonitor;
  job: number;
}
