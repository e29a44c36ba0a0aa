import type { Address, Note, RecordingMessage } from "../../../machine/recording.ts";
import type { RowMessage } from "./run-writer.ts";
import { isActive, SystemSummary } from "./system-summary.ts";

/** Of the actors that both started and ended in a gap, this many are still told of: the latest. */
const MOST_ENDED = 1000;

interface Held<Message> {
  message: Message;
  characters: number;
}

interface Gap {
  rows: number;
  machines: Note[];
  /** The actors that the receiver knows of, each with the timers that it takes to be pending. */
  known: Map<Address, string[]>;
  /** Of the others, those that have ended. */
  ended: Set<Address>;
}

function notesOf({ record }: RowMessage): Note[] {
  return [...(record.before ?? []), ...(record.during ?? [])];
}

/** One run's part of a backlog. It follows the state as rows leave, so that it can bridge those that are dropped. */
export class RunBacklog {
  characters = 0;
  isDropped = false;
  private open: Held<RecordingMessage & { kind: "open" }> | undefined;
  private held: Held<RowMessage>[] = [];
  /** Only the latest counts. */
  private status: Held<RecordingMessage & { kind: "status" }> | undefined;
  private system = new SystemSummary();
  private gap: Gap | undefined;
  /** As last reported. */
  private closing: Note[] = [];
  private pruneAt = 2 * MOST_ENDED;

  get rows(): number {
    return this.held.length;
  }

  get isEmpty(): boolean {
    return !this.open && !this.status && this.held.length === 0;
  }

  get hasActiveActors(): boolean {
    const activity = new Map(Array.from(this.system.actors, ([address, actor]) => [address, isActive(actor)]));
    for (const note of this.closing) {
      if ("state" in note) activity.set(note.actor, (note.state.status ?? "active") === "active");
    }
    return [...activity.values()].includes(true);
  }

  get isUnopened(): boolean {
    return this.open !== undefined;
  }

  add(message: RecordingMessage): void {
    const characters = JSON.stringify(message).length;
    this.characters += characters;
    if (message.kind === "open") {
      this.open = { message, characters };
      this.system.addNotes(message.opening);
    } else if (message.kind === "status") {
      this.characters -= this.status?.characters ?? 0;
      this.status = { message, characters };
      this.closing = message.closing;
    } else {
      this.held.push({ message, characters });
      if (this.status) this.status.message = { ...this.status.message, after: message.seq, closing: [] };
    }
  }

  take(): RecordingMessage {
    const { open, status } = this;
    this.open = undefined;
    if (open) return this.release(open);
    if (this.held.length > 0) return this.takeRow();
    this.status = undefined;
    return this.release(status as Held<RecordingMessage>);
  }

  private release<Message>({ message, characters }: Held<Message>): Message {
    this.characters -= characters;
    return message;
  }

  private takeRow(): RowMessage {
    const row = this.release(this.held.shift() as Held<RowMessage>);
    const bridge = this.gap && this.bridge(this.gap);
    this.gap = undefined;
    this.system.addRow(row);
    if (this.system.actors.size > this.pruneAt) this.prune();
    if (!bridge) return row;
    return { ...row, record: { ...row.record, before: [...bridge, ...(row.record.before ?? [])] } };
  }

  /** Forgets actors that ended long ago, which the receiver knows of. */
  private prune(): void {
    const { actors } = this.system;
    const ended = [...actors].filter(([, actor]) => !isActive(actor));
    for (const [address] of ended.slice(0, -MOST_ENDED)) actors.delete(address);
    this.pruneAt = 2 * Math.max(actors.size, MOST_ENDED);
  }

  dropRow(): void {
    const { actors } = this.system;
    const row = this.release(this.held.shift() as Held<RowMessage>);
    this.gap ??= {
      rows: 0,
      machines: [],
      known: new Map(Array.from(actors, ([address, { timers }]) => [address, [...timers.keys()]])),
      ended: new Set(),
    };
    const { machines, known, ended } = this.gap;
    this.gap.rows++;
    this.system.addRow(row);
    machines.push(...notesOf(row).filter(({ kind }) => kind === "machine"));
    for (const { actor: address } of [row, ...notesOf(row).filter((note) => "actor" in note)]) {
      const actor = actors.get(address);
      if (actor && !isActive(actor) && !known.has(address)) ended.add(address);
      else ended.delete(address);
    }
    for (const address of ended) {
      if (ended.size <= MOST_ENDED) break;
      ended.delete(address);
      // A machine that crashes leaves its children running, and they need their parent.
      const { start, state } = actors.get(address) ?? {};
      if (start?.logic !== "machine" || state?.status !== "error") actors.delete(address);
    }
  }

  dropAll(): void {
    this.isDropped = true;
    this.open = undefined;
    this.held = [];
    this.status = undefined;
    this.system = new SystemSummary();
    this.gap = undefined;
    this.characters = 0;
  }

  /** The notes that take the receiver from the last row that it got to the state after the dropped ones. */
  private bridge({ rows, machines, known }: Gap): Note[] {
    const notes: Note[] = [{ kind: "gap", rows }, ...machines];
    for (const [actor, { start, state, timers }] of this.system.actors) {
      if (!known.has(actor)) notes.push(start);
      notes.push({ kind: "state", actor, state });
      for (const id of known.get(actor) ?? []) if (!timers.has(id)) notes.push({ kind: "timer", actor, id });
      notes.push(...timers.values());
    }
    return notes;
  }
}
