import type { Note, Recording } from "../../../shared/machine/recording.ts";
import type { Problem } from "../../../shared/values/error.ts";
import { checkLimits } from "../run-limits.ts";
import type { OpenDatabase } from "../sqlite-file.ts";

/** What one recording holds outside its rows, within a transaction. */
export class StoredRecording {
  constructor(
    private readonly database: OpenDatabase,
    private readonly key: number,
    private readonly id: string,
  ) {}

  /** Makes or replaces all of it. */
  put({ closing, ...lasting }: Recording, error: Problem | null, rowBytes: number): void {
    const text = JSON.stringify(lasting);
    checkLimits(this.id, { largest: Buffer.byteLength(text) });
    this.database.statement("replace into recordings values (?, ?)").run(this.key, text);
    this.database.statement("replace into recording_ends values (?, '[]', null, ?)").run(this.key, rowBytes);
    this.setClosing(closing);
    this.setError(error);
  }

  read(): Recording {
    const sql = "select opening, closing from recordings join recording_ends using (run) where run = ?";
    const [lasting, closing] = this.database.statement(sql).get(this.key) as string[];
    return { ...JSON.parse(lasting), closing: JSON.parse(closing) };
  }

  error(): Problem | null {
    const found = this.database
      .statement<[string | null]>("select error from recording_ends where run = ?")
      .get(this.key);
    return JSON.parse(found?.[0] ?? "null");
  }

  setError(error: Problem | null): void {
    const text = error && JSON.stringify(error);
    this.database.statement("update recording_ends set error = ? where run = ?").run(text, this.key);
  }

  setClosing(closing: Note[]): void {
    const text = JSON.stringify(closing);
    checkLimits(this.id, { largest: Buffer.byteLength(text) });
    this.database.statement("update recording_ends set closing = ? where run = ?").run(text, this.key);
  }

  /** New rows have taken over the closing notes. Refuses those that would make the run too large to open. */
  countRows(bytes: number): void {
    const sql = "update recording_ends set closing = '[]', bytes = bytes + ? where run = ? returning bytes";
    const [total] = this.database.statement(sql).get(bytes, this.key) as [number];
    checkLimits(this.id, { bytes: total });
  }

  remove(): void {
    this.database.statement("delete from recordings where run = ?").run(this.key);
    this.database.statement("delete from recording_ends where run = ?").run(this.key);
  }
}

/** The recording as far as the row `seq`. */
export function recordingUpTo({ opening, replayed = {} }: Recording, seq: number): Recording {
  const stillReplayed = Object.entries(replayed).filter(([, from]) => from <= seq);
  return { opening, closing: [], ...(stillReplayed.length > 0 && { replayed: Object.fromEntries(stillReplayed) }) };
}
