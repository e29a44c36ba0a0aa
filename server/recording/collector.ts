import { setTimeout as pause } from "node:timers/promises";
import { messageOf } from "../../shared/values/error.ts";
import { remembered } from "../../shared/values/groups.ts";
import { senderFolders } from "../sources/own/incoming/folders.ts";
import { SpooledSender } from "../sources/own/incoming/spooled-sender.ts";
import type { OwnRun } from "../sources/own/own-run.ts";
import { OwnStore } from "../sources/own/store.ts";

const POLL_MS = 100;
/** A test runner may exit a moment before the workers that it has told to stop. */
const STRAGGLER_MS = 1000;

export interface Collected {
  runs: OwnRun[];
  warnings: string[];
  /** The recorded processes that are still running. */
  survivors: number[];
}

/** Stores what the processes of a command spool, as they go. */
export class Collector {
  private readonly senders = new Map<string, SpooledSender>();
  private readonly warnings = new Set<string>();
  private readonly store: OwnStore;
  private timer: NodeJS.Timeout;

  constructor(storeFile: string) {
    this.store = new OwnStore(storeFile);
    this.timer = setTimeout(() => this.poll(), POLL_MS);
  }

  /** To be called once the command has exited. */
  async finish(): Promise<Collected> {
    clearTimeout(this.timer);
    const deadline = performance.now() + STRAGGLER_MS;
    try {
      for (;;) {
        const hasMore = this.storeSome();
        const isWaiting = this.survivors().length > 0 && performance.now() < deadline;
        if (!hasMore && !isWaiting) break;
        if (!hasMore) await pause(10);
      }
    } catch (error) {
      const warning = `${messageOf(error)} What isn't stored yet is kept, and is added once the store can be written.`;
      return { runs: [], warnings: [...this.warnings, warning], survivors: [] };
    }
    const ids = [...this.senders.values()].flatMap(({ intake }) => [...intake.runs]);
    const runs = ids.flatMap((id) => this.store.find(id) ?? []);
    return { runs, warnings: [...this.warnings], survivors: this.survivors() };
  }

  close(): void {
    this.store.close();
  }

  private survivors(): number[] {
    const going = [...this.senders.values()].filter(({ isOver }) => !isOver);
    return [...new Set(going.map(({ folder }) => folder.sender))];
  }

  private poll(): void {
    let hasMore = false;
    try {
      hasMore = this.storeSome();
    } catch {
      // The spool keeps it all, and `finish` says why if it still can't be stored.
    }
    this.timer = setTimeout(() => this.poll(), hasMore ? 0 : POLL_MS);
  }

  /** True if more is waiting. */
  private storeSome(): boolean {
    const warn = (text: string): void => void this.warnings.add(text);
    for (const folder of senderFolders(this.store.file)) {
      if (folder.receiver !== process.pid) continue;
      remembered(this.senders, folder.path, () => new SpooledSender(this.store, folder, warn));
    }
    return [...this.senders.values()].map((sender) => sender.storeSome()).includes(true);
  }
}
