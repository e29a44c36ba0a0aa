import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { problemOf } from "../../../shared/values/error.ts";
import { sqliteError } from "../sqlite-error.ts";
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
  read<T>(work: (handle: OpenDatabase) => T): T | undefined {
    try {
      const handle = this.file.current();
      return handle?.transaction.deferred(() => (formatOf(handle, this.path) > 0 ? work(handle) : undefined)) as T;
    } catch (error) {
      throw sqliteError(this.path, error, "read");
    }
  }

  write<T>(work: (handle: OpenDatabase) => T): T {
    const handle = this.writable();
    const nested = handle.db.inTransaction;
    try {
      const result = handle.transaction.immediate(() => {
        if (!nested) upgrade(handle, this.path);
        return work(handle);
      });
      this.commits++;
      if (!nested && this.tuned !== handle) this.tune(handle);
      return result as T;
    } catch (error) {
      this.rollbacks++;
      const { code } = problemOf(error);
      // A fresh connection next time, in case the permissions have been mended.
      if (!nested && code.startsWith("SQLITE_READONLY")) this.file.close();
      throw code.startsWith("SQLITE_") ? sqliteError(this.path, error, "write") : error;
    }
  }

  version(): string {
    return this.read((handle) => `${handle.version()}.${this.commits}`) ?? "none";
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
  private tune(handle: OpenDatabase): void {
    try {
      handle.db.pragma("journal_mode = wal");
      handle.db.pragma("synchronous = normal");
      this.tuned = handle;
    } catch {
      this.tuned = undefined;
    }
  }
}
