import { setTimeout as sleep } from "node:timers/promises";
import { FoldbackError, problemOf } from "../../../shared/values/error.ts";
import { Queue } from "../../../shared/values/queue.ts";
import { sqliteError } from "../sqlite-error.ts";
import { type OpenDatabase, restingStampOf, SqliteFile } from "../sqlite-file.ts";
import type { WatchedSource } from "../watched-source.ts";
import type { Connection, SqlQuery } from "./connection.ts";
import { SmithersSource } from "./source.ts";

const LOCK_WAIT_MS = 2000;

class SqliteConnection implements Connection {
  readonly backend = "sqlite";
  readonly columnsSql = `
    select t.name, c.name, 1 from sqlite_master t, pragma_table_info(t.name) c
    where t.type = 'table' and t.rootpage > 0`;
  readonly listSql = "select value from json_each($1)";
  private readonly file: SqliteFile;
  private readonly queue = new Queue();

  constructor(readonly name: string) {
    this.file = new SqliteFile(name, { readonly: true, timeout: 0 });
  }

  digestOf(columns: string[]): string {
    // A large cell is hashed by itself, so that a run is never in memory as one text.
    const cells = columns.map((column) => `iif(octet_length(${column}) > 500, sha1(${column}), quote(${column}))`);
    return `sha1(group_concat(concat_ws(',', ${cells}), ';'))`;
  }

  lookUp(table: string, condition: string): string {
    return `cross join ${table} t on ${condition}`;
  }

  transaction<T>(read: (query: SqlQuery, version: string) => Promise<T>): Promise<T> {
    return this.use(async (handle) => {
      const query: SqlQuery = async (sql, ...values) => {
        const byNumber = Object.fromEntries(values.map((value, index) => [index + 1, value]));
        return handle.statement(sql).all(byNumber) as never;
      };
      handle.statement("begin").run();
      try {
        return await read(query, handle.version());
      } finally {
        if (handle.db.inTransaction) handle.statement("rollback").run();
      }
    });
  }

  version(): Promise<string> {
    return this.use(async (handle) => handle.version());
  }

  restingStamp(): string | undefined {
    return restingStampOf(this.name);
  }

  close(): Promise<void> {
    return this.queue.add(async () => this.file.close());
  }

  /** Waits for a lock between turns of the event loop, as SQLite's own waiting would stall the server. */
  private async use<T>(work: (handle: OpenDatabase) => Promise<T>): Promise<T> {
    const deadline = performance.now() + LOCK_WAIT_MS;
    for (;;) {
      try {
        return await this.queue.add(() => work(this.file.current() ?? this.missing()));
      } catch (thrown) {
        const error = sqliteError(this.name, thrown, "read");
        if (problemOf(error).code !== "STORE_LOCKED" || performance.now() > deadline) throw error;
        await sleep(20);
      }
    }
  }

  private missing(): never {
    throw new FoldbackError(
      "STORE_MISSING",
      `There is no database at ${this.name}. Run a workflow to make one, or name another with --db.`,
    );
  }
}

/** Reads the Smithers database in `file`, for the project at `root`. Nothing is opened until the first call. */
export function openSqliteSource(file: string, root: string): WatchedSource {
  return new SmithersSource(new SqliteConnection(file), root);
}
