import { isSqliteError, sqliteError } from "../sqlite-error.ts";
import { type OpenDatabase, SqliteFile } from "../sqlite-file.ts";
import { formatOf, upgrade } from "./format.ts";
import { createStoreFile, makePrivate } from "./store-files.ts";

const LOCK_WAIT_MS = 15_000;
const LEAST_SHARE_UNUSED = 0.05;

/** What a write must survive once it has returned. To survive a power cut, it waits for the disk. */
export type Survives = "power-cut" | "kill";

/** A connection that has been written to, and how it is set. */
interface StoreWriter {
  database: OpenDatabase;
  usesWal: boolean;
  survives?: Survives;
}

/** Transactions on our own file, which the first write makes. They nest, and see the outer one's changes. */
export class OwnDatabase {
  /** How many writes were undone. Whatever was read during one is void. */
  rollbacks = 0;
  private commits = 0;
  private readonly file: SqliteFile;
  private writer: StoreWriter | undefined;

  constructor(readonly path: string) {
    this.file = new SqliteFile(path, { readonly: false, timeout: LOCK_WAIT_MS });
  }

  /** Undefined where nothing was ever written. */
  read<T>(work: (database: OpenDatabase) => T): T | undefined {
    try {
      const database = this.file.current();
      return database?.transaction.deferred(() => {
        const isEmpty = formatOf(database, this.path) === 0;
        return isEmpty ? undefined : work(database);
      }) as T | undefined;
    } catch (error) {
      throw sqliteError(this.path, error, "read");
    }
  }

  /** A write inside another survives whatever the outer one does. */
  write<T>(work: (database: OpenDatabase) => T, survives: Survives = "power-cut"): T {
    const writer = this.openWriter();
    const { database } = writer;
    const isOutermost = !database.db.inTransaction;
    try {
      if (isOutermost) setSyncing(writer, survives);
      const result = database.transaction.immediate(() => {
        if (isOutermost) upgrade(database, this.path);
        return work(database);
      });
      this.commits++;
      if (isOutermost) writer.usesWal ||= switchToWal(database);
      return result as T;
    } catch (error) {
      this.rollbacks++;
      // A fresh connection next time, in case the permissions have been mended.
      if (isOutermost && isSqliteError(error, "SQLITE_READONLY")) this.file.close();
      throw isSqliteError(error) ? sqliteError(this.path, error, "write") : error;
    }
  }

  /** Rewrites the file without its unused pages, where they are enough to be worth that. */
  shrink(): void {
    const { database } = this.openWriter();
    const isWorthIt = database.pragma("freelist_count") >= database.pragma("page_count") * LEAST_SHARE_UNUSED;
    if (!isWorthIt || database.db.inTransaction) return;
    try {
      database.db.exec("vacuum");
      database.db.pragma("wal_checkpoint(truncate)");
    } catch (error) {
      // On a full disk or beside a long write, the pages stay, and later rows use them.
      if (!isSqliteError(error)) throw error;
    }
  }

  version(): string {
    return this.read((database) => `${database.version()}.${this.commits}`) ?? "none";
  }

  close(): void {
    this.file.close();
  }

  private openWriter(): StoreWriter {
    try {
      const database = this.file.current() ?? this.create();
      if (this.writer?.database === database) return this.writer;
      makePrivate(this.path);
      // On macOS, a plain fsync leaves the data in the drive's cache.
      database.db.pragma("fullfsync = on");
      this.writer = { database, usesWal: false };
      return this.writer;
    } catch (error) {
      throw sqliteError(this.path, error, "write");
    }
  }

  private create(): OpenDatabase {
    createStoreFile(this.path);
    return this.file.current() as OpenDatabase;
  }
}

function setSyncing(writer: StoreWriter, wanted: Survives): void {
  // Without a WAL, a power cut after an unsynced write could break the whole file.
  const survives = writer.usesWal ? wanted : "power-cut";
  if (writer.survives === survives) return;
  writer.database.db.pragma(`synchronous = ${survives === "kill" ? "normal" : "extra"}`);
  writer.survives = survives;
}

/** This doesn't wait for other processes. The file works without a WAL, so the next write can try again. */
function switchToWal(database: OpenDatabase): boolean {
  try {
    return database.db.pragma("journal_mode = wal", { simple: true }) === "wal";
  } catch {
    return false;
  }
}
