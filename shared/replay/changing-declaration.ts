import type { Declaration } from "../fold/cached-fold.ts";
import type { Fold } from "../fold/fold.ts";
import type { UserCodeMonitor } from "../fold/user-code-monitor.ts";
import type { Cursor } from "../machine/xstate/configuration.ts";
import { type RowScope, RowWindow } from "../runs/row-window.ts";
import { deepEqual } from "../values/equal.ts";
import { firstIndex } from "../values/sorted.ts";
import { FATE_NUMBERS, type Fate } from "./fate.ts";
import { FoldResult, type Outcome } from "./fold-result.ts";
import { sameSources } from "./same-sources.ts";

/** Consecutive positions that have one declaration. */
interface Stretch {
  from: number;
  to: number;
  declaration: Declaration;
  /** The state at `from`. */
  cursor: Cursor | undefined;
  /** The state at `to`. */
  end: Cursor | undefined;
}

/** What it does to a machine that the earlier rows now give it another state. */
export function fateOfRefold(had: Cursor | undefined, has: Cursor | undefined): "moved" | "updated" | undefined {
  if (!had || !has) return undefined;
  if (had.configuration.key !== has.configuration.key) return "moved";
  return deepEqual(had.context, has.context) ? undefined : "updated";
}

/** A machine's declarations where they depend on the rows. Each one folds the earlier rows in its own way. */
export class ChangingDeclaration {
  private readonly stretches: Stretch[] = [];
  /** By position, where the machine is mounted. */
  private readonly outcomes: (Outcome | undefined)[] = [];
  /** Folds whichever declaration was last asked for. */
  private readonly result: FoldResult;
  /** The fold of the last stretch. Another machine or input gets another one. */
  private lastFold: Fold | undefined;

  constructor(
    private readonly scope: RowScope,
    monitor: UserCodeMonitor,
  ) {
    this.result = new FoldResult(monitor);
  }

  /** Folds the rows up to that position. Sources that are as before are not asked about their rows again. */
  fold(position: number, declaration: Declaration): FoldResult {
    const before = this.stretches.at(-1)?.declaration.sources;
    const sources = before && sameSources(before, declaration.sources) ? before : declaration.sources;
    return this.sync(position, { ...declaration, sources });
  }

  /** Takes the declaration that was last given to `fold` as the one at that position. */
  keep(position: number): void {
    const { declaration, fold } = this.result;
    const seq = this.scope.log.seqAt(position);
    const last = this.stretches.at(-1);
    const cursor = this.result.cursorAt(seq);
    const outcome = this.result.outcomeAt(seq);
    const follows = last?.to === position - 1;
    if (follows && last.declaration.sources === declaration.sources && fold === this.lastFold) {
      last.to = position;
      last.end = cursor;
    } else {
      const tookNoEvent = FATE_NUMBERS[outcome.fate as Fate] > FATE_NUMBERS.updated;
      if (follows && tookNoEvent) outcome.fate = fateOfRefold(last.end, cursor) ?? outcome.fate;
      this.stretches.push({ from: position, to: position, declaration, cursor, end: cursor });
    }
    this.lastFold = fold;
    this.outcomes[position] = outcome;
  }

  /** Folds the rows up to that position under the last declaration. */
  foldAhead(position: number): FoldResult {
    return this.sync(position, (this.stretches.at(-1) as Stretch).declaration);
  }

  /** Lets the last declaration hold up to that position. */
  extendTo(position: number): void {
    const last = this.stretches.at(-1) as Stretch;
    const result = this.foldAhead(position);
    while (last.to < position) {
      last.to++;
      this.outcomes[last.to] = result.outcomeAt(this.scope.log.seqAt(last.to));
    }
    last.end = result.cursorAt(this.scope.log.seqAt(position));
  }

  forgetFrom(position: number): void {
    this.stretches.length = firstIndex(this.stretches.length, (index) => this.stretches[index].from >= position);
    this.outcomes.length = Math.min(this.outcomes.length, position);
    const last = this.stretches.at(-1);
    if (last && last.to >= position) {
      last.to = position - 1;
      last.end = this.cursorAt(last.to);
    }
    this.lastFold = undefined;
  }

  /** Undefined where the machine isn't mounted. */
  outcomeAt(position: number): Outcome | undefined {
    return this.outcomes[position];
  }

  /** For a position at which the machine is mounted. */
  resultAt(position: number): FoldResult {
    return this.sync(position, this.stretchAt(position).declaration);
  }

  /** For a position at which the machine is mounted. */
  cursorAt(position: number): Cursor | undefined {
    const { from, cursor } = this.stretchAt(position);
    return position === from ? cursor : this.resultAt(position).cursorAt(this.scope.log.seqAt(position));
  }

  private stretchAt(position: number): Stretch {
    return this.stretches[firstIndex(this.stretches.length, (index) => this.stretches[index].to >= position)];
  }

  private sync(position: number, declaration: Declaration): FoldResult {
    return this.result.sync(new RowWindow(this.scope, this.scope.log.seqAt(position)), declaration);
  }
}
