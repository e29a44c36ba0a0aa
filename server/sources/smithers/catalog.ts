import { FoldbackError } from "../../../shared/values/error.ts";
import { remembered } from "../../../shared/values/groups.ts";
import type { Connection, SqlQuery } from "./connection.ts";
import { type TableColumns, UserTable } from "./user-table.ts";

const INPUT_KEY = ["run_id"];
const OUTPUT_KEY = ["run_id", "node_id", "iteration"];

function isSmithersTable(name: string): boolean {
  return name.startsWith("_smithers_");
}

/** Only runs, provenance and signals are required. */
function requireSmithersTables(database: string, tables: string[]): void {
  if (!tables.some(isSmithersTable)) {
    const what = tables.length === 0 ? "is empty" : "has none of Smithers' tables";
    throw new FoldbackError(
      "STORE_NOT_SMITHERS",
      `${database} ${what}, so it is not a Smithers database. Run a workflow first, or name another with --db.`,
    );
  }
  if (tables.includes("_smithers_runs") && !tables.includes("_smithers_output_provenance")) {
    throw new FoldbackError(
      "STORE_TOO_OLD",
      `${database} has no _smithers_output_provenance table: it is from a Smithers too old to record the order of ` +
        "rows. Upgrade to Smithers 0.32 and run the workflow again.",
    );
  }
  const missing = ["_smithers_runs", "_smithers_signals"].find((table) => !tables.includes(table));
  if (missing) {
    throw new FoldbackError(
      "STORE_TABLE_MISSING",
      `${database} has lost its ${missing} table, without which runs can't be read. Restore the database from a backup.`,
    );
  }
}

/** The tables that a database has. */
export class Catalog {
  readonly outputs = new Map<string, UserTable>();
  readonly input: UserTable | undefined;

  private constructor(
    private readonly tables: Map<string, TableColumns>,
    connection: Connection,
  ) {
    for (const [name, columns] of tables) {
      if (isSmithersTable(name) || !columns.has("run_id")) continue;
      if (name === "input") {
        this.input = new UserTable(name, columns, INPUT_KEY, connection);
      } else if (columns.has("node_id")) {
        this.outputs.set(name, new UserTable(name, columns, OUTPUT_KEY, connection));
      }
    }
  }

  static async read(connection: Connection, query: SqlQuery): Promise<Catalog> {
    const tables = new Map<string, TableColumns>();
    for (const [table, column, isText] of await query<[string, string, number]>(connection.columnsSql)) {
      const columns = remembered(tables, table, () => new Map());
      columns.set(column, { isText: isText === 1 });
    }
    requireSmithersTables(connection.name, [...tables.keys()]);
    return new Catalog(tables, connection);
  }

  has(table: string): boolean {
    return this.tables.has(table);
  }

  columnsOf(table: string): string[] {
    return [...(this.tables.get(table)?.keys() ?? [])];
  }

  /** A select list, with NULL for each column that the table lacks. */
  columns(table: string, names: string[]): string {
    const present = this.tables.get(table);
    return names.map((name) => (present?.has(name) ? name : "null")).join(", ");
  }
}
