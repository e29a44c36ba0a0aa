import type { MachineEvent } from "../machine/event.ts";
import { StepError } from "../machine/observed-machine.ts";
import type { Cursor } from "../machine/xstate/configuration.ts";
import { FoldbackError } from "../values/error.ts";
import { countPrivateWrites } from "../values/hidden-state.ts";
import type { FoldError } from "./fold-error.ts";
import { MutationGuard } from "./mutation-guard.ts";
import { firstMutatingCall, pathTo, type StepRunner } from "./step-runner.ts";

/** Why each such value can no longer be replayed from, for every fold that is given it. */
const spoiled = new WeakMap<object, StepError>();

/**
 * The values in a machine's input, or in a context that is no function, which hide state. No start makes them anew, so
 * once a callback has changed one, a fold can only go on forwards, as XState would.
 */
export class SharedState {
  /** Whether this fold has changed one. */
  hasChanged = false;
  private readonly values: object[];
  private guard: MutationGuard;

  /** `given` is a guard over the runner's `given`. */
  constructor(
    private readonly runner: StepRunner,
    given: MutationGuard,
  ) {
    this.values = [...given.hidden.keys()];
    this.guard = given;
    if (runner.setting.monitor.sandboxed) this.values.forEach(countPrivateWrites);
  }

  /** Whether the guard has met a value that hides state and is not one of these. */
  isLackingAny({ hidden }: MutationGuard): boolean {
    return hidden.size > 0 && [...hidden.keys()].some((value) => !this.values.includes(value));
  }

  /** Takes these values as they appear now. In the library, their owner may change them between two calls. */
  lookAgain(): void {
    if (this.values.length > 0) this.guard = new MutationGuard(this.values);
  }

  /** Gives `hasChanged`, after these events were taken from the cursor. Without a cursor, it was the start. */
  check(from?: Cursor, events: () => MachineEvent[] = () => []): boolean {
    const changed = this.hasChanged ? undefined : this.guard.changedHidden();
    if (!changed) return this.hasChanged;
    this.hasChanged = true;
    const cause = new FoldbackError(
      "FOLD_SHARES_STATE",
      `${pathTo(changed, this.runner.given)} is changed in place, has state that can't be copied, and is shared by ` +
        "every start of the machine, so its past can't be folded again. Make it in a context function: context: () => ({ … }).",
    );
    // Finding the callback changes the value once more, which only the inspector can afford.
    const call = this.runner.setting.monitor.sandboxed ? this.blame(from, events()) : null;
    spoiled.set(changed, new StepError(cause, call));
    return true;
  }

  /** Null while every one of these is as it was made. */
  failure(): FoldError | null {
    const value = this.values.find((each) => spoiled.has(each));
    return value ? this.runner.failureOf(spoiled.get(value)) : null;
  }

  refuseRefold(): void {
    if (this.hasChanged) throw this.failure();
  }

  private blame(from: Cursor | undefined, events: MachineEvent[]): StepError["call"] {
    const { stepper, setting } = this.runner;
    return firstMutatingCall((intercept) => {
      const cursor = from ? { ...from } : stepper.start(setting.input, intercept).cursor;
      for (const event of events) stepper.trace(cursor, event, intercept);
    });
  }
}
