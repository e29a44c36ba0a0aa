import { copyFileSync, existsSync, mkdtempSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import Database from "better-sqlite3";
import { problemOf } from "../../shared/values/error.ts";

let openings = 0;

/** One connection, with its prepared statements. */
export class Handle {
  private readonly opening = ++openings;
  private readonly statements = new Map<string, Database.Statement>();

  /** Runs a function in a transaction, or in a savepoint of the one that is open. */
  readonly transaction: Database.Transaction<(work: () => unknown) => unknown>;

  constructor(readonly db: Database.Database) {
    this.transaction = db.transaction((work) => work());
  }

  /** Its results are arrays of cells. */
  statement<Row = unknown[]>(sql: string): Database.Statement<unknown[], Row> {
    let statement = this.statements.get(sql);
    if (!statement) {
      statement = this.db.prepare(sql);
      if (statement.reader) statement.raw();
      this.statements.set(sql, statement);
    }
    return statement as Database.Statement<unknown[], Row>;
  }

  pragma(name: string): number {
    return (this.statement<[number]>(`pragma ${name}`).get() as [number])[0];
  }

  /** Changes when another connection commits. */
  version(): string {
    return `${this.opening}.${this.pragma("data_version")}`;
  }
}

function connect(path: string, options: Database.Options): Handle {
  const db = new Database(path, { ...options, fileMustExist: true });
  try {
    // Opening is lazy; the first read is what finds a lock, a bad header or an unwritable folder.
    db.pragma("schema_version");
    return new Handle(db);
  } catch (error) {
    db.close();
    throw error;
  }
}

function stampOf(path: string): string {
  const stats = statSync(path, { throwIfNoEntry: false });
  return `${stats?.ino}:${stats?.size}:${stats?.mtimeMs}`;
}

/** A long-lived connection to whatever file is at `path` now. */
export class SqliteFile {
  private open: { handle: Handle; identity: string; copy?: string } | undefined;

  constructor(
    readonly path: string,
    private readonly options: { readonly: boolean; timeout: number },
  ) {}

  /** Undefined while there is no file. A transaction keeps the connection that it began on. */
  handle(): Handle | undefined {
    if (this.open && (this.open.handle.db.inTransaction || this.open.identity === this.identify(!!this.open.copy))) {
      return this.open.handle;
    }
    this.close();
    if (!existsSync(this.path)) return undefined;
    try {
      this.open = { identity: this.identify(false), handle: connect(this.path, this.options) };
    } catch (error) {
      if (!/^SQLITE_(READONLY|CANTOPEN)/.test(problemOf(error).code)) throw error;
      this.open = this.openCopy();
    }
    return this.open.handle;
  }

  /** SQLite doesn't notice a file being overwritten in place, so a reader starts afresh whenever it was touched. */
  private identify(copied: boolean): string {
    if (copied) return `${stampOf(this.path)} ${stampOf(`${this.path}-wal`)}`;
    return this.options.readonly ? stampOf(this.path) : String(statSync(this.path, { throwIfNoEntry: false })?.ino);
  }

  /** A WAL database can't be read without making files beside it, which an unwritable folder forbids. */
  private openCopy(): { handle: Handle; identity: string; copy: string } {
    const identity = this.identify(true);
    const copy = mkdtempSync(join(tmpdir(), "foldback-"));
    try {
      for (const suffix of ["", "-wal", "-journal"]) {
        if (existsSync(this.path + suffix)) copyFileSync(this.path + suffix, join(copy, `copy.db${suffix}`));
      }
      return { identity, copy, handle: connect(join(copy, "copy.db"), { readonly: true }) };
    } catch (error) {
      rmSync(copy, { recursive: true });
      throw error;
    }
  }

  close(): void {
    this.open?.handle.db.close();
    if (this.open?.copy) rmSync(this.open.copy, { recursive: true, force: true });
    this.open = undefined;
  }
}
