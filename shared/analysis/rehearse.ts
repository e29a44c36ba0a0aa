import type { Cursor } from "../fold/configuration.ts";
import { Ledger } from "../fold/ledger.ts";
import type { Step } from "../fold/plan.ts";
import type { MachineEvent } from "../fold/sources.ts";
import type { Intercept } from "../fold/stepper.ts";
import { subjectOf, watched, witness } from "../fold/witness.ts";
import type { Reading } from "../replay/reading.ts";

/** Runs the user's callbacks aside from the fold. Whatever they change in `given` is put back. */
function aside<T>(reading: Reading, given: unknown[], work: () => T): T | undefined {
  const subject = subjectOf(reading.window.runId, reading.declaration.id, "aside");
  if (witness.hangs.some((hang) => hang.subject === subject)) return undefined;
  const ledger = new Ledger(...given);
  try {
    return watched(subject, true, work);
  } catch {
    return undefined;
  } finally {
    ledger.restore();
    witness.impurity = null;
  }
}

/** What the events would do from the cursor, one step each, as far as they go without failing. */
export function rehearse(reading: Reading, from: Cursor, events: MachineEvent[], intercept?: Intercept): Step[] {
  const { stepper } = reading.fold;
  const cursor = { ...from };
  const steps: Step[] = [];
  aside(reading, [from.context, events], () => {
    for (const event of events) {
      if (cursor.configuration.status !== "active") return;
      steps.push(intercept ? stepper.trace(cursor, event, intercept) : stepper.advance(cursor, event));
    }
  });
  return steps;
}

export function hasEffect({ fate }: Step): boolean {
  return fate === "moved" || fate === "updated";
}
