import type { AnyStateMachine } from "xstate";
import type { StepRules } from "../machine/step-rules.ts";
import { type FoldContext, RowWindow } from "../runs/row-window.ts";
import { countUpTo } from "../values/sorted.ts";
import { type CollectListener, collect, type Feed } from "./collect.ts";
import { EventFingerprints } from "./event-fingerprints.ts";
import { Fold } from "./fold.ts";
import type { FoldError } from "./fold-error.ts";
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

export function sameSource(a: EventSource, b: EventSource): boolean {
  const [left, right] = [a, b].map(({ filter, ...rest }) => [...Object.values(rest), ...Object.entries(filter).flat()]);
  return left.length === right.length && left.every((part, index) => part === right[index]);
}

/** Keeps one fold true to whatever rows and declaration it is shown next, redoing only what their content changes. */
export class CachedFold {
  fold!: Fold;
  /** The input, then each event. */
  private fingerprints = new EventFingerprints();
  /** Rows of our own that these very mappers have seen. The log only grows, so they need no second look. */
  private mapped: { window: RowWindow; sources: readonly EventSource[] } | undefined;

  constructor(private readonly monitor: UserCodeMonitor) {}

  /** Gives how many of the fold's events `ctx` holds, and the row that could not be mapped. */
  sync(
    ctx: FoldContext,
    { id, machine, input, sources, rules = "durable" }: Declaration,
    listener?: CollectListener,
  ): { count: number; failure: FoldError | null } {
    const window = ctx instanceof RowWindow ? ctx : undefined;
    if (this.fold?.machine !== machine || !this.fingerprints.matches(0, input)) {
      this.fold = new Fold(machine, { runId: ctx.runId, machineId: id, input, rules, monitor: this.monitor });
      this.fingerprints = new EventFingerprints();
      this.fingerprints.push(input);
      this.mapped = undefined;
    }
    const { mapped, fold } = this;
    const known =
      mapped?.window.scope.log === window?.scope.log &&
      mapped?.sources.length === sources.length &&
      sources.every((source, index) => sameSource(source, mapped.sources[index]));
    if (window && known && window.upTo <= mapped.window.upTo) {
      return { count: countUpTo(fold.seqs, window.upTo), failure: null };
    }
    const fresh = window && known ? new RowWindow(window.scope, window.upTo, mapped.window.upTo) : ctx;
    listener?.begin(window && known ? mapped.window.upTo : -1);
    const feed = collect(fresh, id, sources, this.monitor, listener);
    const count = this.merge(feed, window && known ? countUpTo(fold.seqs, mapped.window.upTo) : 0);
    if (window && fold.seqs[count] <= window.upTo) {
      // These events came from rows in the window, which no longer give them.
      fold.truncate(count);
      this.fingerprints.truncate(1 + count);
    }
    this.mapped = window && feed.failure === null ? { window, sources: [...sources] } : undefined;
    return { count, failure: feed.failure };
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
      fold.truncate(offset + same);
      fingerprints.truncate(1 + offset + same);
      fold.append(events, seqs, same);
      for (let index = same; index < events.length; index++) fingerprints.push(events[index]);
    }
    return offset + events.length;
  }
}
