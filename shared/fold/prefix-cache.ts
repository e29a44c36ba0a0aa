import { LRUCache } from "lru-cache";
import type { AnyMachineSnapshot } from "xstate";
import { type Cursor, snapshotOf } from "../machine/xstate/configuration.ts";
import type { FoldContext } from "../runs/row-window.ts";
import { remembered } from "../values/groups.ts";
import { CachedFold, type Declaration } from "./cached-fold.ts";
import { ChangedOutside } from "./fold-method.ts";
import { pristineMachine } from "./pristine-machine.ts";
import { reducerHash } from "./reducer-hash.ts";
import { UserCodeMonitor } from "./user-code-monitor.ts";

/** Folds by run, machine id and reducer hash. The least recently used go first. */
export class PrefixCache {
  private readonly monitor = new UserCodeMonitor();
  private readonly folds: LRUCache<string, CachedFold>;
  /** The reducer hash that each machine of each run was first folded with; null once we have warned. */
  private readonly reducers: LRUCache<string, { hash: number | null }>;

  constructor(mostFolds = 500, mostEvents = 4_000_000) {
    const sizeCalculation = ({ fold }: CachedFold): number => Math.min(fold.events.length + 1, mostEvents);
    this.folds = new LRUCache({ max: mostFolds, maxSize: mostEvents, sizeCalculation });
    this.reducers = new LRUCache({ max: mostFolds * 10 });
  }

  /** Throws a `FoldError` where a mapper or the machine does. */
  snapshot(ctx: FoldContext, declaration: Declaration): AnyMachineSnapshot {
    const hash = reducerHash(declaration.machine, declaration.sources);
    const name = `${declaration.id.length} ${declaration.id}${ctx.runId}`;
    this.warnOnChange(name, ctx.runId, declaration.id, hash);
    const key = `${hash} ${name}`;
    const pristine = { ...declaration, machine: pristineMachine(declaration.machine) };
    try {
      return snapshotOf(declaration.machine, this.fold(key, ctx, pristine));
    } catch (thrown) {
      if (!(thrown instanceof ChangedOutside)) throw thrown;
      this.folds.delete(key);
      return snapshotOf(declaration.machine, this.fold(key, ctx, pristine));
    }
  }

  private fold(key: string, ctx: FoldContext, declaration: Declaration): Cursor {
    const cached = this.folds.get(key) ?? new CachedFold(this.monitor);
    const { count, failure } = cached.sync(ctx, declaration);
    // The cache weighs an entry only when it is new to it.
    this.folds.delete(key);
    this.folds.set(key, cached);
    if (failure) throw failure;
    const { fold } = cached;
    const cursor = fold.at(count);
    if (!cursor || fold.failure?.seq === -1) throw fold.failure;
    return cursor;
  }

  private warnOnChange(name: string, runId: string, machineId: string, hash: number): void {
    const first = remembered<string, { hash: number | null }>(this.reducers, name, () => ({ hash }));
    if (first.hash === hash || first.hash === null) return;
    first.hash = null;
    console.warn(
      `[foldback] The reducer changed mid-run for machine "${machineId}" of run "${runId}": its machine or sources ` +
        "were edited, so its history is reinterpreted under the new ones. To keep the old reading, fork first.",
    );
  }
}
