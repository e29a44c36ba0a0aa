import type { DatabaseReader } from "./reader.ts";

/** Every run, or just the run `id`, so that the same queries serve the run list and a single run. */
export class RunSelection {
  readonly where: string;
  readonly values: string[];

  constructor(
    readonly reader: DatabaseReader,
    readonly id: string | undefined,
  ) {
    this.where = id === undefined ? "where true" : "where run_id = $1";
    this.values = id === undefined ? [] : [id];
  }

  /** The columns of one result for each selected run, by run id. `tail` continues the where clause. */
  async byRun<Columns extends unknown[]>(columns: string, table: string, tail = ""): Promise<Map<string, Columns>> {
    const sql = `select run_id, ${columns} from ${table} ${this.where} ${tail}`;
    const found = await this.reader.optional<[string, ...Columns]>(sql, ...this.values);
    return new Map(found.map((cells) => [cells[0], cells.slice(1) as Columns]));
  }
}
