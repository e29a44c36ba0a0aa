import type { Task, TaskState, Tokens } from "../../runs/task.ts";
import { countText, duration, timeText } from "../../values/amounts.ts";
import type { Cutoff } from "./as-of.ts";
import { barsOf, innermostBars } from "./bars.ts";
import { CostIndex } from "./cost-index.ts";

const STATE_WORDS: Partial<Record<TaskState, string>> = {
  pending: "not started",
  "in-progress": "running",
  "cut-off": "cut off",
};

export function stateWords(state: TaskState): string {
  return STATE_WORDS[state] ?? (state.startsWith("waiting-") ? "waiting" : state);
}

const KIND_WORDS: Partial<Record<Task["kind"], string>> = {
  compute: "code",
  static: "fixed value",
  wait: "signal",
  human: "a person",
  task: "",
};

/** Who or what does the task: its agent, or the person who decided it. */
export function doerOf({ kind, agent, decision }: Task): string {
  if (agent !== null) return agent;
  if (!decision || decision.approved === null) return KIND_WORDS[kind] ?? kind;
  const approval = decision.approved ? "approved" : "denied";
  const verdict = kind === "human" && decision.approved ? "answered" : approval;
  return decision.by === null ? verdict : `${verdict} by ${decision.by}`;
}

/** Such as "for 2 h", for a task that is still waiting. Its recorded time stops at the run's last sign of life. */
export function waitingFor(task: Task, now: number): string | undefined {
  const wait = barsOf(task).find(({ waits, isOpen }) => waits && isOpen);
  return wait && `for ${duration(Math.max(0, now - wait.from))}`;
}

/** Input and output together. Empty where there are none. */
export function tokensText({ input, output }: Tokens): string {
  return input + output > 0 ? countText(input + output) : "";
}

/** What a run's own tasks have cost. */
export interface TaskTotals {
  /** The time during which at least one was working. */
  ms: number;
  /** The time during which none was, and one was waiting. */
  waitedMs: number;
  tokens: Tokens;
}

/** Gives the totals as of any cutoff. */
export function totalsAlong(run: string, tasks: Task[]): (cutoff: Cutoff | null) => TaskTotals {
  const own = tasks.filter((task) => task.run === run);
  const all = new CostIndex(own, innermostBars);
  const work = new CostIndex(own, (task) => innermostBars(task).filter(({ waits }) => !waits));
  return (cutoff) => {
    const { ms, tokens } = work.asOf(cutoff);
    return { ms, waitedMs: all.asOf(cutoff).ms - ms, tokens };
  };
}

export function totalsOf(run: string, tasks: Task[]): TaskTotals {
  return totalsAlong(run, tasks)(null);
}

/** Such as "6 min 40 working · 2 h waiting · 91k tokens". What is nought is left out. */
export function totalsText({ ms, waitedMs, tokens }: TaskTotals): string {
  const parts = [
    ms > 0 && `${timeText(ms)} working`,
    waitedMs > 0 && `${timeText(waitedMs)} waiting`,
    tokensText(tokens) && `${tokensText(tokens)} tokens`,
  ];
  return parts.filter(Boolean).join(" · ");
}
