import type { Catalog } from "./catalog.ts";
import type { BackendName, SqlQuery } from "./connection.ts";

const SMITHERS_TABLES = /\b_smithers_\w+/g;

/** Reads one state of the database, within one transaction. */
export class DatabaseReader {
  constructor(
    readonly query: SqlQuery,
    readonly catalog: Catalog,
    readonly backend: BackendName,
    /** The folder of the project that the database belongs to. */
    readonly root: string,
  ) {}

  /** Like `query`, but gives no rows where the SQL names a table of Smithers' that this database lacks. */
  readonly optional: SqlQuery = async (sql, ...values) => {
    const hasTables = sql.match(SMITHERS_TABLES)?.every((table) => this.catalog.has(table));
    return hasTables ? this.query(sql, ...values) : [];
  };
}
