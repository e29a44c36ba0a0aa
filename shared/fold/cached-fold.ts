import type { AnyStateMachine } from "xstate";
import type { StepRules } from "../machine/step-rules.ts";
import { type FoldContext, RowWindow } from "../runs/row-window.ts";
import { countUpTo } from "../values/sorted.ts";
import { type CollectListener, collect, type Feed } from "./collect.ts";
import { EventFingerprints } from "./event-fingerprints.ts";
import { Fold } from "./fold.ts";
import type { FoldError } from "./fold-error.ts";
import type { EventSupply } from "./fold-method.ts";
import type { EventSource } from "./sources.ts";
import type { UserCodeMonitor } from "./user-code-monitor.ts";

export interface Declaration {
  id: string;
  machine: AnyStateMachine;
  input: unknown;
  sources: readonly EventSource[];
  /** By default, `durable`. */
  rules?: StepRules;
}

function partsOf({ filter, ...rest }: EventSource): unknown[] {
  return [...Object.values(rest), ...Object.entries(filter).flat()];
}

export function sameSource(a: EventSource, b: EventSource): boolean {
  const left = partsOf(a);
  const right = partsOf(b);
  return left.length === right.length && left.every((part, index) => part === right[index]);
}

/** Keeps one fold true to whatever rows and declaration it is shown next, redoing only what their content changes. */
export class CachedFold {
  fold!: Fold;
  /** The input, then each event. */
  private fingerprints = new EventFingerprints();
  /** Rows of our own that these very mappers have seen. The log only grows, so they need no second look. */
  private mapped: { window: RowWindow; sources: readonly EventSource[] } | undefined;
  /** Maps all the rows of the latest `sync` again. */
  private mapAgain: EventSupply["mapAgain"] = () => [];

  constructor(private readonly monitor: UserCodeMonitor) {}

  /** Gives how many of the fold's events `ctx` holds, and the row that could not be mapped. */
  sync(
    ctx: FoldContext,
    declaration: Declaration,
    listener?: CollectListener,
  ): { count: number; failure: FoldError | null } {
    const { id, machine, input, sources } = declaration;
    if (this.fold?.machine !== machine || !this.isSameInput(input)) this.startOver(ctx.runId, declaration);
    const { fold } = this;
    const window = ctx instanceof RowWindow ? ctx : undefined;
    const mappedUpTo = window && this.mappedUpTo(window, sources);
    if (window && mappedUpTo !== undefined && window.upTo <= mappedUpTo) {
      return { count: countUpTo(fold.seqs, window.upTo), failure: null };
    }
    this.mapAgain = () => collect(ctx, id, sources, this.monitor).events;
    const after = mappedUpTo ?? -1;
    const unmapped = window && mappedUpTo !== undefined ? new RowWindow(window.scope, window.upTo, after) : ctx;
    listener?.begin(after);
    const feed = collect(unmapped, id, sources, this.monitor, listener);
    const count = this.merge(feed, countUpTo(fold.seqs, after));
    // Events past the count whose rows are in the window are no longer given by them.
    if (window && fold.seqs[count] <= window.upTo) this.truncate(count);
    this.mapped = window && feed.failure === null ? { window, sources: [...sources] } : undefined;
    return { count, failure: feed.failure };
  }

  /** The fold holds on to its own input, which may have been changed in place since. */
  private isSameInput(input: unknown): boolean {
    const held = this.fold.options.input;
    return this.fingerprints.matches(0, input) && (held === input || this.fingerprints.matches(0, held));
  }

  private startOver(runId: string, { id, machine, input, rules = "durable" }: Declaration): void {
    const fingerprints = new EventFingerprints();
    fingerprints.push(input);
    const areIntact = (from: number, to: number): boolean =>
      from === to ||
      this.fold.events.slice(from, to).every((event, index) => fingerprints.matches(1 + from + index, event));
    const setting = { runId, machineId: id, input, rules, monitor: this.monitor };
    this.fold = new Fold(machine, setting, { mapAgain: () => this.mapAgain(), areIntact });
    this.fingerprints = fingerprints;
    this.mapped = undefined;
  }

  /** The seq up to which these sources have mapped the window's log, if they have. */
  private mappedUpTo(window: RowWindow, sources: readonly EventSource[]): number | undefined {
    const { mapped } = this;
    if (mapped?.window.scope.log !== window.scope.log || mapped.sources.length !== sources.length) return undefined;
    const areIdentical = sources.every((source, index) => sameSource(source, mapped.sources[index]));
    return areIdentical ? mapped.window.upTo : undefined;
  }

  private truncate(count: number): void {
    this.fold.truncate(count);
    this.fingerprints.truncate(1 + count);
  }

  /** The feed's events belong from `offset` on. Where it is only a start of what we hold, the rest is kept. */
  private merge({ events, seqs }: Feed, offset: number): number {
    const { fold, fingerprints } = this;
    const shared = Math.min(events.length, fold.events.length - offset);
    let same = 0;
    while (
      same < shared &&
      seqs[same] === fold.seqs[offset + same] &&
      fingerprints.matches(1 + offset + same, events[same])
    ) {
      same++;
    }
    // The caller may have changed the older objects since, and these are the ones that could be folded again.
    const stale = Math.max(offset, fold.checkpointBefore(offset + same));
    for (let index = stale; index < offset + same; index++) fold.events[index] = events[index - offset];
    if (same < events.length) {
      this.truncate(offset + same);
      fold.append(events, seqs, same);
      for (let index = same; index < events.length; index++) fingerprints.push(events[index]);
    }
    return offset + events.length;
  }
}
