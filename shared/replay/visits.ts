// When a machine entered each state and took each transition. A run has few distinct steps, however many rows it has, so
// the counts at any position take one binary search for each.
import type { Step } from "../machine/step.ts";
import { remembered } from "../values/groups.ts";
import { countUpTo } from "../values/sorted.ts";

/** How often each state was entered and each transition taken, by id. */
export interface Counts {
  states: Record<string, number>;
  transitions: Record<string, number>;
}

/** The steps that entered these states by these transitions. */
export interface StepVisits extends Pick<Step, "entered" | "taken"> {
  /** In ascending order, once for each such step. */
  positions: ArrayLike<number>;
}

/** Without a position, over the whole run. */
export function countsUpTo(visits: Iterable<StepVisits>, position = Number.POSITIVE_INFINITY): Counts {
  const counts: Counts = { states: Object.create(null), transitions: Object.create(null) };
  for (const { entered, taken, positions } of visits) {
    const times = countUpTo(positions, position);
    if (times === 0) continue;
    for (const id of entered) counts.states[id] = (counts.states[id] ?? 0) + times;
    for (const id of taken) counts.transitions[id] = (counts.transitions[id] ?? 0) + times;
  }
  return counts;
}

type GrowingVisits = StepVisits & { positions: number[] };

/** Gathers a machine's steps, which must come in the order of their positions. */
export class VisitLog {
  private readonly byContent = new Map<string, GrowingVisits>();
  /** Most steps are objects that were seen before, and need no key made. */
  private readonly byStep = new Map<Step, GrowingVisits>();

  add(step: Step, position: number): void {
    if (step.entered.length === 0 && step.taken.length === 0) return;
    const visits = this.byStep.get(step) ?? this.addStep(step);
    visits.positions.push(position);
  }

  all(): StepVisits[] {
    return [...this.byContent.values()];
  }

  private addStep(step: Step): GrowingVisits {
    const { entered, taken } = step;
    const key = JSON.stringify([entered, taken]);
    const visits = remembered(this.byContent, key, () => ({ entered, taken, positions: [] }));
    this.byStep.set(step, visits);
    return visits;
  }
}
