import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { isSqliteError, sqliteError } from "../sqlite-error.ts";
import { type OpenDatabase, SqliteFile } from "../sqlite-file.ts";
import { formatOf, upgrade } from "./format.ts";

const LOCK_WAIT_MS = 15_000;

/** Transactions on our own file, which the first write makes. They nest, and see the outer one's changes. */
export class OwnDatabase {
  /** How many writes were undone. Whatever was read during one is void. */
  rollbacks = 0;
  private commits = 0;
  private readonly file: SqliteFile;
  private tuned: OpenDatabase | undefined;

  constructor(readonly path: string) {
    this.file = new SqliteFile(path, { readonly: false, timeout: LOCK_WAIT_MS });
  }

  /** Undefined where nothing was ever written. */
  read<T>(work: (database: OpenDatabase) => T): T | undefined {
    try {
      const database = this.file.current();
      return database?.transaction.deferred(() =>
        formatOf(database, this.path) > 0 ? work(database) : undefined,
      ) as T;
    } catch (error) {
      throw sqliteError(this.path, error, "read");
    }
  }

  write<T>(work: (database: OpenDatabase) => T): T {
    const database = this.writable();
    const nested = database.db.inTransaction;
    try {
      const result = database.transaction.immediate(() => {
        if (!nested) upgrade(database, this.path);
        return work(database);
      });
      this.commits++;
      if (!nested && this.tuned !== database) this.tune(database);
      return result as T;
    } catch (error) {
      this.rollbacks++;
      // A fresh connection next time, in case the permissions have been mended.
      if (!nested && isSqliteError(error, "SQLITE_READONLY")) this.file.close();
      throw isSqliteError(error) ? sqliteError(this.path, error, "write") : error;
    }
  }

  version(): string {
    return this.read((database) => `${database.version()}.${this.commits}`) ?? "none";
  }

  close(): void {
    this.file.close();
  }

  private writable(): OpenDatabase {
    try {
      return this.file.current() ?? this.create();
    } catch (error) {
      throw sqliteError(this.path, error, "write");
    }
  }

  private create(): OpenDatabase {
    const folder = dirname(this.path);
    mkdirSync(folder, { recursive: true });
    const ignore = join(folder, ".gitignore");
    if (basename(folder) === ".foldback" && !existsSync(ignore)) writeFileSync(ignore, "*\n");
    writeFileSync(this.path, "", { flag: "a" });
    return this.file.current() as OpenDatabase;
  }

  /** Changing the journal doesn't wait for other processes. The file works without it, so the next write tries again. */
  private tune(database: OpenDatabase): void {
    try {
      database.db.pragma("journal_mode = wal");
      database.db.pragma("synchronous = normal");
      this.tuned = database;
    } catch {
      this.tuned = undefined;
    }
  }
}
