import { hash } from "node:crypto";
import { copyFileSync, existsSync, mkdtempSync, rmSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type Database from "better-sqlite3";
import { leavesNoTrace, tracelessUri } from "./leave-no-trace.ts";
import { isSqliteError } from "./sqlite-error.ts";

/** SQLite is loaded on first use, as a command's main thread seldom needs it and would start its worker later. */
function connect(path: string, options: Database.Options): Database.Database {
  const Connection: typeof Database = createRequire(import.meta.url)("better-sqlite3");
  return new Connection(path, options);
}

/** One connection, with its prepared statements. */
export class OpenDatabase {
  private readonly statements = new Map<string, Database.Statement>();

  /** Runs a function in a transaction, or in a savepoint of the one that is open. */
  readonly transaction: Database.Transaction<(work: () => unknown) => unknown>;

  /** `serial` tells this connection from earlier ones to the same path. */
  constructor(
    readonly db: Database.Database,
    private readonly serial: number,
    private readonly path: string,
  ) {
    this.transaction = db.transaction((work) => work());
    db.function("sha1", (text: string) => hash("sha1", text, "base64"));
  }

  /** Its results are arrays of cells. */
  statement<Result = unknown[]>(sql: string): Database.Statement<unknown[], Result> {
    let statement = this.statements.get(sql);
    if (!statement) {
      statement = this.db.prepare(sql);
      if (statement.reader) statement.raw();
      this.statements.set(sql, statement);
    }
    return statement as Database.Statement<unknown[], Result>;
  }

  pragma(name: string): number {
    const [value] = this.statement(`pragma ${name}`).get() as [number];
    return value;
  }

  /** Changes when another connection commits. */
  version(): string {
    // With an empty WAL, an index that it may not write and no writer, SQLite counts each read as a change.
    const resting = leavesNoTrace() ? restingStampOf(this.path) : undefined;
    return `${this.serial}.${resting ?? this.pragma("data_version")}`;
  }
}

function stampOf(path: string): string {
  const stats = statSync(path, { throwIfNoEntry: false });
  return `${stats?.ino}:${stats?.size}:${stats?.mtimeMs}`;
}

/** Some file systems keep times no finer than this, so a later write could still get the same one. */
const COARSEST_TIME_MS = 2000;

/** The same for as long as nothing is written to the database. Undefined just after a write. */
export function restingStampOf(path: string): string | undefined {
  const [file, log] = [path, `${path}-wal`].map((each) => statSync(each, { throwIfNoEntry: false }));
  // A reader makes an empty log, and may change the time of its status.
  const loggedAt = log?.size ? log.mtimeMs : 0;
  const isResting = Date.now() - Math.max(file?.ctimeMs ?? 0, loggedAt) > COARSEST_TIME_MS;
  return isResting ? `${stampOf(path)} ${file?.ctimeMs} ${loggedAt} ${log?.size ?? 0}` : undefined;
}

/** A long-lived connection to whatever file is at `path` now. */
export class SqliteFile {
  private database: OpenDatabase | undefined;
  /** What `identify` gave when the connection was made. */
  private identity = "";
  /** The temporary folder, where a copy is read in place of the file. */
  private copy: string | undefined;
  private connections = 0;

  constructor(
    readonly path: string,
    private readonly options: { readonly: boolean; timeout: number },
  ) {}

  /** Undefined while there is no file. A transaction keeps the connection that it began on. */
  current(): OpenDatabase | undefined {
    if (this.database?.db.inTransaction) return this.database;
    if (this.database && this.identity === this.identify()) return this.database;
    this.close();
    if (!existsSync(this.path)) return undefined;
    try {
      this.identity = this.identify();
      this.database = leavesNoTrace()
        ? this.connect(tracelessUri(this.path), { ...this.options, readonly: true })
        : this.connect(this.path, this.options);
    } catch (error) {
      if (!isSqliteError(error, "SQLITE_READONLY", "SQLITE_CANTOPEN")) throw error;
      this.database = this.connectToCopy();
    }
    return this.database;
  }

  close(): void {
    this.database?.db.close();
    this.database = undefined;
    if (this.copy) rmSync(this.copy, { recursive: true, force: true });
    this.copy = undefined;
  }

  /** Changes when the connection no longer shows the file as it is. */
  private identify(): string {
    if (this.copy) return `${stampOf(this.path)} ${stampOf(`${this.path}-wal`)}`;
    if (leavesNoTrace()) return `${stampOf(this.path)} ${existsSync(`${this.path}-wal`)}`;
    // SQLite doesn't notice a file being overwritten in place, so a reader starts afresh whenever it was touched.
    if (this.options.readonly) return stampOf(this.path);
    return String(statSync(this.path, { throwIfNoEntry: false })?.ino);
  }

  private connect(path: string, options: Database.Options): OpenDatabase {
    const db = connect(path, { ...options, fileMustExist: true });
    try {
      // Opening is lazy; the first read is what finds a lock, a bad header or an unwritable folder.
      db.pragma("schema_version");
      return new OpenDatabase(db, ++this.connections, this.path);
    } catch (error) {
      db.close();
      throw error;
    }
  }

  /** A WAL database can't be read without making files beside it, which an unwritable folder forbids. */
  private connectToCopy(): OpenDatabase {
    this.copy = mkdtempSync(join(tmpdir(), "foldback-"));
    const copied = join(this.copy, "copy.db");
    try {
      this.identity = this.identify();
      for (const suffix of ["", "-wal", "-journal"]) {
        if (existsSync(this.path + suffix)) copyFileSync(this.path + suffix, copied + suffix);
      }
      const database = this.connect(copied, { readonly: true });
      // A command ends without closing its connections. Open files stay readable, but Windows can't remove them.
      if (process.platform !== "win32") rmSync(this.copy, { recursive: true });
      return database;
    } catch (error) {
      this.close();
      throw error;
    }
  }
}
