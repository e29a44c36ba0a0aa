import type { Problem } from "../values/error.ts";

/** `task` is one that is only known from its row or from a render. */
export type TaskKind = "agent" | "compute" | "static" | "approval" | "human" | "wait" | "timer" | "subflow" | "task";

/**
 * The workflow dropped an `unmounted` task before it had ended, and one that is `cut-off` has lost its process. A
 * `resumed` attempt was parked, and the next one took its work up.
 */
export type TaskState =
  | "pending"
  | "in-progress"
  | `waiting-${string}`
  | "finished"
  | "failed"
  | "cancelled"
  | "skipped"
  | "cut-off"
  | "resumed"
  | "unmounted";

export interface Tokens {
  input: number;
  output: number;
}

/** A part of the workflow's tree that holds tasks. */
export interface TaskGroup {
  /** Tells it from the groups beside it. */
  key: string;
  /** `loop`, `parallel`, `sequence`, or the runtime's word for another. */
  kind: string;
  name: string | null;
  /** A loop's limit. */
  mostRounds: number | null;
}

/** Names one task of a run. Each round of a loop makes a task of its own. */
export interface TaskId {
  id: string;
  iteration: number;
}

/** One try at a task. They are numbered from 1. */
export interface TaskAttempt {
  attempt: number;
  state: TaskState;
  startedAt: number;
  finishedAt: number | null;
  /** Its finish, or else the last time at which it is known to have been going on. */
  until: number;
  error: Problem | null;
  model: string | null;
  tokens: Tokens;
}

/** The time that a task spent waiting for a person, and how that ended. */
export interface Decision {
  /** What was asked, where that is more than the task's label. */
  question: string | null;
  askedAt: number;
  until: number;
  /** Null while there is no answer. */
  approved: boolean | null;
  by: string | null;
}

export interface Task extends TaskId {
  /** The run that carried it out. For a task that a branch inherited, that is an ancestor. */
  run: string;
  kind: TaskKind;
  label: string | null;
  agent: string | null;
  state: TaskState;
  /** Outermost first. */
  groups: TaskGroup[];
  attempts: TaskAttempt[];
  decision: Decision | null;
  subflow: { run: string; tasks: Task[] } | null;
}

export interface RecordedTasks {
  /** In the order of the workflow's tree, with those that it no longer mounts where they stood. */
  tasks: Task[];
  /** What went into attempts that a rewind has removed. */
  discarded: Tokens;
}

/** What a run has cost, with its subflows and without what it inherited. */
export interface Usage {
  /** The time during which at least one task was working. */
  ms: number;
  tokens: Tokens;
}

export const NO_TOKENS: Tokens = { input: 0, output: 0 };

export function sumTokens(list: Tokens[]): Tokens {
  const sum = { input: 0, output: 0 };
  for (const { input, output } of list) {
    sum.input += input;
    sum.output += output;
  }
  return sum;
}

/** What a person calls the task, in an address or on the command line. `splitMountedId` reverses it. */
export function taskName({ id, iteration }: TaskId): string {
  const needsRound = iteration > 0 || /::\d+$/.test(id);
  return needsRound ? `${id}::${iteration}` : id;
}

/** Its attempts wait for something, and do no work. */
export function isWait(kind: string): boolean {
  return kind === "wait" || kind === "timer";
}

export function isUnderWay(state: TaskState): boolean {
  return state === "in-progress" || state.startsWith("waiting-");
}

/** What a stored state means once the run's process has died, as the store goes on saying `in-progress`. */
export function withoutProcess<State extends string>(state: State): State | "cut-off" {
  return state === "in-progress" ? "cut-off" : state;
}

/** Whether an attempt in this state stopped to wait for something. */
export function isParked(state: string): boolean {
  return state === "resumed" || state.startsWith("waiting-");
}

/** How often the task was tried. Taking up a parked attempt is no new try. */
export function countTries({ attempts }: { attempts: { state: string }[] }): number {
  return attempts.length - attempts.slice(0, -1).filter(({ state }) => isParked(state)).length;
}

/** A task of which nothing is known yet but its name. */
export function newTask(run: string, { id, iteration }: TaskId): Task {
  return {
    id,
    iteration,
    run,
    kind: "task",
    label: null,
    agent: null,
    state: "pending",
    groups: [],
    attempts: [],
    decision: null,
    subflow: null,
  };
}
