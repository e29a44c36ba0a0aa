import { isParked, isUnderWay, isWait, sumTokens, type Task, type TaskState, type Tokens } from "../../runs/task.ts";
import type { Period } from "../../values/periods.ts";

/** One stretch of a task's time: an attempt, or the wait for a person's decision. */
export interface TaskBar extends Period {
  /** Null for a decision. */
  attempt: number | null;
  state: TaskState;
  /** No work is done in it. */
  waits: boolean;
  /** It has not ended, and `to` is only the last that is known of it. */
  isOpen: boolean;
}

/** In order of time. */
export function barsOf({ kind, state, attempts, decision }: Task): TaskBar[] {
  const bars = attempts.map(
    ({ attempt, state, startedAt, until }): TaskBar => ({
      from: startedAt,
      to: until,
      attempt,
      state,
      waits: isWait(kind) || isParked(state),
      isOpen: isUnderWay(state),
    }),
  );
  if (!decision) return bars;
  const isOpen = decision.approved === null && isUnderWay(state);
  bars.push({
    from: decision.askedAt,
    to: decision.until,
    attempt: null,
    state: "waiting-approval",
    waits: true,
    isOpen,
  });
  return bars.sort((a, b) => a.from - b.from);
}

/** The task's bars, with those of its subflow's tasks in place of its own attempts, which span their waits too. */
export function innermostBars(task: Task): TaskBar[] {
  if (!task.subflow) return barsOf(task);
  const decision = barsOf(task).filter(({ attempt }) => attempt === null);
  return decision.concat(task.subflow.tasks.flatMap(innermostBars));
}

/** With those of its subflow's tasks. */
export function allBars(task: Task): TaskBar[] {
  return task.subflow ? barsOf(task).concat(task.subflow.tasks.flatMap(allBars)) : barsOf(task);
}

/** With its subflow's. */
export function tokensOf({ attempts, subflow }: Task): Tokens {
  return sumTokens([...attempts.map(({ tokens }) => tokens), ...(subflow?.tasks.map(tokensOf) ?? [])]);
}
