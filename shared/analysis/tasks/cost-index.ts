import { sumTokens, type Task, type Tokens } from "../../runs/task.ts";
import { mergePeriods, type Period, timeCovered } from "../../values/periods.ts";
import { firstIndex } from "../../values/sorted.ts";
import { type Cutoff, taskAsOf } from "./as-of.ts";
import { tokensOf } from "./bars.ts";
import { extentOf, isToCome, isWhole, type TaskExtent, tasksLastingTo } from "./task-extents.ts";

/** What some tasks have cost. */
export interface TaskCost {
  /** From the first one's start to the last one's end. Null where none has begun. */
  span: Period | null;
  /** Time in which several overlap counts once. */
  ms: number;
  tokens: Tokens;
}

/**
 * The cost of many tasks as of any cutoff. Up to the start of the first task that is not yet whole, their time is that
 * of the finished run, which is added up once. So only the tasks around the cutoff are cut.
 */
export class CostIndex {
  private readonly extent: TaskExtent;
  private readonly periods: Period[];
  /** The time in the first so many of `periods`. */
  private readonly sums = [0];

  /** `periodsOf` picks the time that counts among a task's bars. */
  constructor(
    tasks: Task[],
    private readonly periodsOf: (task: Task) => Period[],
  ) {
    this.extent = extentOf(tasks);
    this.periods = mergePeriods(tasks.flatMap(periodsOf));
    for (const [index, { from, to }] of this.periods.entries()) this.sums.push(this.sums[index] + to - from);
  }

  asOf(cutoff: Cutoff | null): TaskCost {
    if (!cutoff) return this.costOf(Infinity, [], sumTokens([this.extent]));
    const whole: TaskExtent[] = [];
    const cut: Task[] = [];
    let settled = Infinity;
    const unsorted = [this.extent];
    for (let extent = unsorted.pop(); extent; extent = unsorted.pop()) {
      if (isWhole(extent, cutoff)) whole.push(extent);
      else if (!extent.task && !isToCome(extent, cutoff)) unsorted.push(...extent.parts);
      else {
        settled = Math.min(settled, extent.from);
        if (extent.task && extent.from < cutoff.time) cut.push(taskAsOf(extent.task, cutoff));
      }
    }
    const outlasting = whole.flatMap((extent) => tasksLastingTo(extent, settled));
    const later = [...outlasting, ...cut].flatMap(this.periodsOf);
    return this.costOf(settled, later, sumTokens([...whole, ...cut.map(tokensOf)]));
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
