import { sumTokens, type Task, type Tokens } from "../../runs/task.ts";
import { mergePeriods, type Period, timeCovered } from "../../values/periods.ts";
import { firstIndex } from "../../values/sorted.ts";
import { type Cutoff, seqOf, taskAsOf } from "./as-of.ts";
import { allBars, tokensOf } from "./bars.ts";

/** What some tasks have cost. */
export interface TaskCost {
  /** From the first one's start to the last one's end. Null where none has begun. */
  span: Period | null;
  /** Time in which several overlap counts once. */
  ms: number;
  tokens: Tokens;
}

/** What tells, without a look at its attempts, whether a cutoff leaves a task whole, cuts it, or comes before it. */
interface TaskExtent extends Period, Tokens {
  task: Task;
  seq: number | null;
  isOpen: boolean;
}

function extentOf(task: Task): TaskExtent {
  const { input, output } = tokensOf(task);
  const extent = { task, seq: seqOf(task), from: Infinity, to: -Infinity, isOpen: false, input, output };
  for (const { from, to, isOpen } of allBars(task)) {
    extent.from = Math.min(extent.from, from);
    extent.to = Math.max(extent.to, from, to);
    extent.isOpen ||= isOpen;
  }
  return extent;
}

function isWhole({ seq, to, isOpen }: TaskExtent, cutoff: Cutoff): boolean {
  return seq === null ? !isOpen && to < cutoff.time : seq <= cutoff.seq;
}

/**
 * The cost of many tasks as of any cutoff. Up to the start of the first task that is not yet whole, their time is that
 * of the finished run, which is added up once. So only the tasks around the cutoff are cut.
 */
export class CostIndex {
  private readonly extents: TaskExtent[];
  private readonly periods: Period[];
  /** The time in the first so many of `periods`. */
  private readonly sums = [0];

  /** `periodsOf` picks the time that counts among a task's bars. */
  constructor(
    tasks: Task[],
    private readonly periodsOf: (task: Task) => Period[],
  ) {
    this.extents = tasks.map(extentOf);
    this.periods = mergePeriods(tasks.flatMap(periodsOf));
    for (const [index, { from, to }] of this.periods.entries()) this.sums.push(this.sums[index] + to - from);
  }

  asOf(cutoff: Cutoff | null): TaskCost {
    if (!cutoff) return this.costOf(Infinity, [], sumTokens(this.extents));
    const tokens = { input: 0, output: 0 };
    const cut: Task[] = [];
    let settled = Infinity;
    for (const extent of this.extents) {
      if (isWhole(extent, cutoff)) {
        tokens.input += extent.input;
        tokens.output += extent.output;
        continue;
      }
      if (extent.from < settled) settled = extent.from;
      if (extent.from < cutoff.time) cut.push(taskAsOf(extent.task, cutoff));
    }
    const outlasting = this.extents.filter((extent) => extent.to >= settled && isWhole(extent, cutoff));
    const later = [...outlasting.map(({ task }) => task), ...cut].flatMap(this.periodsOf);
    return this.costOf(settled, later, sumTokens([tokens, ...cut.map(tokensOf)]));
  }

  /** Takes the finished run's time before `settled`, and that of `later` from there on. */
  private costOf(settled: number, later: Period[], tokens: Tokens): TaskCost {
    const ended = firstIndex(this.periods.length, (index) => this.periods[index].to >= settled);
    const next: Period | undefined = this.periods[ended];
    const begun = next && next.from < settled ? [{ from: next.from, to: settled }] : [];
    const rest = mergePeriods([...begun, ...later.filter(({ to, from }) => Math.max(from, to) >= settled)]);
    const first = ended > 0 ? this.periods[0] : rest[0];
    const last = rest.at(-1) ?? this.periods[ended - 1];
    const span = first ? { from: first.from, to: last.to } : null;
    return { span, ms: this.sums[ended] + timeCovered(rest), tokens };
  }
}
