import type { Cells } from "../../../shared/runs/row.ts";
import type { Connection } from "./connection.ts";

/** A table's columns in order, each with whether it holds text whose size the database can tell. */
export type TableColumns = Map<string, { isText: boolean }>;

export function quoted(name: string): string {
  return `"${name.replaceAll('"', '""')}"`;
}

/** A table that a workflow's schema made, with the pieces of SQL that read it under the alias `t`. */
export class UserTable {
  readonly from: string;
  /** Without the key columns. */
  readonly columns: string[];
  /** The columns, each after a comma, to append to a select list. */
  readonly selectList: string;
  /** The size of a row's texts. */
  readonly rowBytes: string;
  /** A row's iteration, which is 0 in a table without that column. */
  readonly iteration: string;
  /** Joins each row of provenance, aliased `p`, to its row here. The caller matches `p.output_table`. */
  readonly joinToProvenance: string;

  constructor(
    readonly name: string,
    allColumns: TableColumns,
    keyColumns: string[],
    connection: Connection,
  ) {
    this.from = `${quoted(name)} t`;
    this.columns = [...allColumns.keys()].filter((column) => !keyColumns.includes(column));
    this.selectList = this.columns.map((column) => `, t.${quoted(column)}`).join("");

    const textColumns = this.columns.filter((column) => allColumns.get(column)?.isText);
    const sizes = textColumns.map((column) => `coalesce(octet_length(t.${quoted(column)}), 0)`);
    this.rowBytes = ["0", ...sizes].join(" + ");

    this.iteration = allColumns.has("iteration") ? "t.iteration" : "0";
    const sameKey = `t.run_id = p.run_id and t.node_id = p.node_id and ${this.iteration} = p.iteration`;
    this.joinToProvenance = connection.lookUp(quoted(name), sameKey);
  }

  /** The cells of a result whose `selectList` starts at `offset`. NULL cells are left out. */
  cells(result: unknown[], offset: number): Cells {
    const cells: Cells = {};
    for (let index = 0; index < this.columns.length; index++) {
      const cell = result[offset + index];
      if (cell === null) continue;
      cells[this.columns[index]] = typeof cell === "number" ? cell : String(cell);
    }
    return cells;
  }
}
