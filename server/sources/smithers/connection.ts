/** Runs SQL whose parameters are `$1`, `$2` and so on. Each row is an array of numbers, strings and nulls. */
export type SqlQuery = <Row extends unknown[]>(sql: string, ...values: (string | number)[]) => Promise<Row[]>;

export type BackendName = "sqlite" | "postgres";

/** All that differs between the databases that Smithers writes to. Failures are `FoldbackError`s. */
export interface Connection {
  /** For messages, so without credentials. */
  readonly name: string;
  readonly backend: BackendName;
  /** Lists each table's columns in order, as: table, column, and 1 where `octet_length` accepts the column. */
  readonly columnsSql: string;
  /** Selects the texts of `$1`, which is a list in JSON. */
  readonly listSql: string;
  /** An aggregate that gives a short text, which changes with any of these columns in any row. */
  digestOf(columns: string[]): string;
  /** A join that looks `table`, aliased `t`, up once for each row before it, whatever the planner would prefer. */
  lookUp(table: string, condition: string): string;
  /** Read-only, over one state of the database. `read` may be called again after a failure. */
  transaction<T>(read: (query: SqlQuery, version: string) => Promise<T>): Promise<T>;
  /** Changes whenever another connection commits. */
  version(): Promise<string>;
  /** As `WatchedSource.restingStamp`. */
  restingStamp?(): string | undefined;
  close(): Promise<void>;
}
