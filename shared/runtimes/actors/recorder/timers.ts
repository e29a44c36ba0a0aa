import type { TimerNote } from "../../../machine/recording.ts";

export interface Timer {
  id: string;
  /** The seq of the row in which it was set. */
  cause: number | undefined;
  isOver: boolean;
}

/** One actor's delayed events. Each gets an id that no other pending one has, whatever the app called them. */
export class Timers {
  /** By XState's id. Setting a second timer with one id leaves the first running, beyond any cancelling. */
  private readonly cancellable = new Map<string, Timer>();
  private readonly pendingIds = new Set<string>();
  private count = 0;

  constructor(private readonly note: (id: string, set?: TimerNote["set"]) => void) {}

  /** Gives the timer, and what to call as it fires. */
  set(name: string | undefined, set: TimerNote["set"], cause: number | undefined): [Timer, () => void] {
    const isFree = name !== undefined && !this.pendingIds.has(name);
    const timer = { id: isFree ? name : `${name ?? "timer"}#${++this.count}`, cause, isOver: false };
    const key = name ?? timer.id;
    this.cancellable.set(key, timer);
    this.pendingIds.add(timer.id);
    this.note(timer.id, set);
    return [timer, () => this.cancellable.delete(key)];
  }

  /** Its event has become a row. */
  taken(timer: Timer): void {
    timer.isOver = true;
    this.pendingIds.delete(timer.id);
  }

  /** Notes that no row will come of it, unless one has. */
  drop(timer: Timer): void {
    if (timer.isOver) return;
    this.taken(timer);
    this.note(timer.id);
  }

  cancel(name: string): void {
    const timer = this.cancellable.get(name);
    this.cancellable.delete(name);
    if (timer) this.drop(timer);
  }

  cancelAll(): void {
    for (const name of this.cancellable.keys()) this.cancel(name);
  }
}
