import type {
  Address,
  MachineNote,
  Note,
  RecordedEvent,
  RecordingMessage,
  RecordingStatus,
  StateNote,
} from "../../../machine/recording.ts";

export type RowMessage = Extract<RecordingMessage, { kind: "row" }>;

/** Taken before the app's tests can put a fake in its place. */
const { now } = Date;

/** Where a run that has been recorded before left off. */
export interface EarlierRecording {
  nextSeq: number;
  root: Address;
  /** Every address that it has used. */
  addresses: Address[];
  /** The hashes of its machines. */
  machines: string[];
  /** What has happened since its last row. */
  closing: Note[];
}

export function newRunId(): string {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  const digits = Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
  return digits.replace(/^(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
}

/**
 * Puts one run's rows and notes in order, and holds them until `flush`. Actors take events inside one another's steps,
 * so a row is begun before those that it causes, and is complete only after them.
 */
export class RunWriter {
  private held: RowMessage[] = [];
  /** Until the run is opened. */
  private opening: Note[] | undefined;
  private closing: Note[];
  private isClosingNew = false;
  private nextSeq: number;
  private lastSent: number;
  private readonly machines: Set<string>;
  private status: RecordingStatus | undefined;
  private readonly startedAt = now();

  constructor(
    private readonly run: string,
    private readonly label: string | null,
    private readonly send: (message: RecordingMessage) => void,
    earlier?: EarlierRecording,
  ) {
    this.opening = earlier ? undefined : [];
    this.status = earlier ? undefined : "running";
    this.closing = earlier?.closing ?? [];
    this.nextSeq = earlier?.nextSeq ?? 0;
    this.lastSent = this.nextSeq - 1;
    this.machines = new Set(earlier?.machines);
  }

  /** Gives the row's seq. Its record may be added to until `flush`. */
  beginRow({ actor, sender, type, payload, record }: RecordedEvent): number {
    const seq = this.nextSeq++;
    if (this.closing.length > 0) record.before = this.closing;
    this.closing = [];
    this.isClosingNew = false;
    this.held.push({ kind: "row", run: this.run, at: now(), seq, actor, sender, type, payload, record });
    return seq;
  }

  private heldRow(seq: number): RowMessage | undefined {
    return this.held[seq - this.nextSeq + this.held.length];
  }

  /** Adds the note to the row with that seq. If that has been sent, or is -1, the note lies outside the rows. */
  note(note: Note, seq: number): void {
    const record = this.heldRow(seq)?.record;
    if (record) {
      record.during ??= [];
      record.during.push(note);
    } else if (this.opening) {
      this.opening.push(note);
    } else {
      this.closing.push(note);
      this.isClosingNew = true;
    }
  }

  /** Puts it ahead of all that is held, as any of that may come to use it. */
  noteMachine(note: MachineNote): void {
    if (this.machines.has(note.hash)) return;
    this.machines.add(note.hash);
    const record = this.opening ? undefined : this.held[0]?.record;
    if (record) record.before = [...(record.before ?? []), note];
    else this.note(note, -1);
  }

  /** Takes back a note that no row has taken over. False if one has. */
  withdraw(note: StateNote): boolean {
    const index = this.closing.lastIndexOf(note);
    if (index >= 0) this.closing.splice(index, 1);
    return index >= 0;
  }

  /** Sends all that is held. */
  flush(status: RecordingStatus): void {
    const { run, label, opening, held } = this;
    const isNews = this.isClosingNew || status !== this.status;
    this.opening = undefined;
    this.held = [];
    this.isClosingNew = false;
    this.status = status;
    if (opening) this.send({ kind: "open", run, at: this.startedAt, label, opening });
    for (const row of held) {
      this.send(row);
      this.lastSent = row.seq;
    }
    if (isNews) this.send({ kind: "status", run, at: now(), status, after: this.lastSent, closing: [...this.closing] });
  }

  /** Says that no more will come. What is held may be incomplete, or follow a row that was lost, so it isn't sent. */
  abandon(): void {
    if (!this.opening)
      this.send({ kind: "status", run: this.run, at: now(), status: "ended", after: this.lastSent, closing: [] });
  }
}
