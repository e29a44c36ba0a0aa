import type { Cells } from "../../../shared/runs/row.ts";
import { FoldbackError } from "../../../shared/values/error.ts";
import type { Connection, Query } from "./connection.ts";

const KEYS = ["run_id", "node_id", "iteration"];

function quoted(name: string): string {
  return `"${name.replaceAll('"', '""')}"`;
}

/** A table of a workflow's own, with the pieces of SQL that read it under the alias `t`. */
export class UserTable {
  readonly from: string;
  readonly columns: string[];
  /** The columns, each after a comma. */
  readonly select: string;
  readonly bytes: string;
  readonly iteration: string;
  /** Joins each row of provenance, aliased `p`, to its row here. The caller matches `p.output_table`. */
  readonly placed: string;

  constructor(
    readonly name: string,
    measurable: Map<string, boolean>,
    keys: string[],
    connection: Connection,
  ) {
    this.from = `${quoted(name)} t`;
    this.columns = [...measurable.keys()].filter((column) => !keys.includes(column));
    this.select = this.columns.map((column) => `, t.${quoted(column)}`).join("");
    const texts = this.columns.filter((column) => measurable.get(column));
    this.bytes = ["0", ...texts.map((column) => `coalesce(octet_length(t.${quoted(column)}), 0)`)].join(" + ");
    this.iteration = measurable.has("iteration") ? "t.iteration" : "0";
    const same = `t.run_id = p.run_id and t.node_id = p.node_id and ${this.iteration} = p.iteration`;
    this.placed = connection.lookUp(quoted(name), same);
  }

  /** From a result whose `select` columns start at `offset`. */
  cells(result: unknown[], offset: number): Cells {
    const cells: Cells = {};
    for (let index = 0; index < this.columns.length; index++) {
      const cell = result[offset + index];
      if (cell !== null) cells[this.columns[index]] = typeof cell === "number" ? cell : String(cell);
    }
    return cells;
  }
}

/** The tables that a database has. Only runs, provenance and signals are required. */
export class Catalog {
  readonly outputs = new Map<string, UserTable>();
  readonly input: UserTable | undefined;

  private constructor(
    private readonly tables: Map<string, Map<string, boolean>>,
    connection: Connection,
  ) {
    for (const [name, columns] of tables) {
      if (name.startsWith("_smithers_") || !columns.has("run_id")) continue;
      if (name === "input") this.input = new UserTable(name, columns, ["run_id"], connection);
      else if (columns.has("node_id")) this.outputs.set(name, new UserTable(name, columns, KEYS, connection));
    }
  }

  static async read(connection: Connection, query: Query): Promise<Catalog> {
    const { name, columnsSql } = connection;
    const tables = new Map<string, Map<string, boolean>>();
    for (const [table, column, measurable] of await query<[string, string, number]>(columnsSql)) {
      tables.set(table, (tables.get(table) ?? new Map()).set(column, measurable === 1));
    }
    if (![...tables.keys()].some((table) => table.startsWith("_smithers_"))) {
      const what = tables.size === 0 ? "is empty" : "has none of Smithers' tables";
      throw new FoldbackError(
        "STORE_NOT_SMITHERS",
        `${name} ${what}, so it is not a Smithers database. Run a workflow first, or name another with --db.`,
      );
    }
    if (tables.has("_smithers_runs") && !tables.has("_smithers_output_provenance")) {
      throw new FoldbackError(
        "STORE_TOO_OLD",
        `${name} has no _smithers_output_provenance table: it is from a Smithers too old to record the order of ` +
          "rows. Upgrade to Smithers 0.32 and run the workflow again.",
      );
    }
    const missing = ["_smithers_runs", "_smithers_signals"].find((table) => !tables.has(table));
    if (missing) {
      throw new FoldbackError(
        "STORE_TABLE_MISSING",
        `${name} has lost its ${missing} table, without which runs can't be read. Restore the database from a backup.`,
      );
    }
    return new Catalog(tables, connection);
  }

  has(table: string): boolean {
    return this.tables.has(table);
  }

  /** A select list, with NULL for each column that the table lacks. */
  columns(table: string, names: string[]): string {
    return names.map((name) => (this.tables.get(table)?.has(name) ? name : "null")).join(", ");
  }
}

/** One transaction. */
export class Session {
  constructor(
    readonly query: Query,
    readonly catalog: Catalog,
  ) {}

  /** Gives no rows where the SQL names a table of Smithers' that this database lacks. */
  readonly optional: Query = async (sql, ...values) =>
    sql.match(/\b_smithers_\w+/g)?.every((table) => this.catalog.has(table)) ? this.query(sql, ...values) : [];
}
