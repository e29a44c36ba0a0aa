import type { RecordingMessage } from "../../../machine/recording.ts";
import { RunBacklog } from "./run-backlog.ts";

const BACKLOG_LIMITS = { rows: 10_000, characters: 32 * 1024 * 1024, runs: 1000 };

const MOST_RESTING = 1000;

/**
 * Holds a recorder's messages until a receiver takes them. Every message must pass through, also while there is a
 * receiver. Past its limits it drops the oldest rows of the longest run, whose next row then notes the gap and every
 * actor's state. Where there is no row left to drop, it drops the oldest run of which nothing has been taken.
 */
export class Backlog {
  private readonly runs = new Map<string, RunBacklog>();
  /** Those with something to take, the oldest first. */
  private readonly waiting = new Set<RunBacklog>();
  /** The ids of those that are over and have been taken, the oldest first. A stopped one may yet start again. */
  private readonly resting = new Set<string>();
  private rows = 0;
  private characters = 0;

  constructor(private readonly limits = BACKLOG_LIMITS) {}

  get isEmpty(): boolean {
    return this.waiting.size === 0;
  }

  add(message: RecordingMessage): void {
    const run = this.runs.get(message.run) ?? new RunBacklog();
    this.runs.set(message.run, run);
    this.resting.delete(message.run);
    if (run.isDropped) return;
    this.waiting.add(run);
    this.counting(run, () => run.add(message));
    while (this.isOverfull() && this.dropOne());
  }

  /** Removes the oldest messages: at least one, and no more once they come to about `characters` of JSON. */
  take(characters = Number.POSITIVE_INFINITY): RecordingMessage[] {
    const messages: RecordingMessage[] = [];
    const before = this.characters;
    for (const run of this.waiting) {
      while (!run.isEmpty) {
        if (messages.length > 0 && before - this.characters >= characters) return messages;
        this.counting(run, () => messages.push(run.take()));
        this.forgetIfOver(messages[messages.length - 1]);
      }
      this.waiting.delete(run);
    }
    return messages;
  }

  private forgetIfOver(taken: RecordingMessage): void {
    if (taken.kind !== "status" || taken.status === "running") return;
    this.resting.add(taken.run);
    if (this.resting.size <= MOST_RESTING) return;
    const [oldest] = this.resting;
    this.resting.delete(oldest);
    // The children of a crashed root run on.
    if (!this.runs.get(oldest)?.hasActiveActors) this.runs.delete(oldest);
  }

  private counting(run: RunBacklog, change: () => void): void {
    const { rows, characters } = run;
    change();
    this.rows += run.rows - rows;
    this.characters += run.characters - characters;
  }

  private isOverfull(): boolean {
    const { rows, characters, runs } = this.limits;
    return this.rows > rows || this.characters > characters || this.waiting.size > runs;
  }

  private dropOne(): boolean {
    const runs = [...this.waiting];
    const longest = runs.reduce((a, b) => (b.rows > a.rows ? b : a), runs[0]);
    // A run's last row stays, to carry the notes of the gap.
    if (longest?.rows > 1 && runs.length <= this.limits.runs) {
      this.counting(longest, () => longest.dropRow());
      return true;
    }
    const unopened = runs.slice(0, -1).find((run) => run.isUnopened);
    if (!unopened) return false;
    this.counting(unopened, () => unopened.dropAll());
    return this.waiting.delete(unopened);
  }
}
