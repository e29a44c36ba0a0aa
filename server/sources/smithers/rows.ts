import type { StoredRow } from "../../../shared/runs/row.ts";
import type { Weight } from "../watched-source.ts";
import { restoreOutputs, unresumedForks } from "./fork.ts";
import type { DatabaseReader } from "./reader.ts";
import type { UserTable } from "./user-table.ts";

const IN_RANGE = "p.run_id = $1 and p.seq >= $2 and p.seq < $3";

/**
 * The from and where clauses for a table's rows in a range of seqs. The range must be walked by seq, or reading a run
 * in pages is quadratic: `|| ''` keeps both planners off the index that starts with the table's name.
 */
function rowsInRange(table: UserTable): string {
  return `from _smithers_output_provenance p ${table.joinToProvenance} where ${IN_RANGE} and p.output_table || '' = $4`;
}

async function tablesIn(reader: DatabaseReader, id: string, from: number, to: number): Promise<UserTable[]> {
  const names = await reader.query<[string]>(
    `select distinct p.output_table || '' from _smithers_output_provenance p where ${IN_RANGE}`,
    id,
    from,
    to,
  );
  return names.flatMap(([name]) => reader.catalog.outputs.get(name) ?? []);
}

export async function readSignals(reader: DatabaseReader, id: string, from: number, to: number): Promise<StoredRow[]> {
  const found = await reader.query<[number, number, string, string | null, unknown]>(
    `select seq, received_at_ms, signal_name, correlation_id, payload_json from _smithers_signals p
     where ${IN_RANGE} order by seq`,
    id,
    from,
    to,
  );
  return found.map(([seq, at, signalName, correlationId, json]) => {
    return { seq, at, kind: "signal", signalName, correlationId, json: String(json) };
  });
}

async function readOutputs(reader: DatabaseReader, id: string, from: number, to: number): Promise<StoredRow[]> {
  const [fork] = await unresumedForks(reader, id);
  if (fork) return (await restoreOutputs(reader, fork)).filter(({ seq }) => seq >= from && seq < to);
  const rows: StoredRow[] = [];
  for (const table of await tablesIn(reader, id, from, to)) {
    const sql = `select p.seq, p.node_id, p.iteration ${table.selectList} ${rowsInRange(table)}`;
    for (const found of await reader.query<[number, string, number]>(sql, id, from, to, table.name)) {
      const [seq, nodeId, iteration] = found;
      rows.push({ seq, at: null, kind: "output", table: table.name, nodeId, iteration, cells: table.cells(found, 3) });
    }
  }
  return rows;
}

/** An output's time is that of its last finished attempt; for an inherited one, an ancestor's from before the fork. */
async function addTimes(
  reader: DatabaseReader,
  id: string,
  from: number,
  to: number,
  outputs: StoredRow[],
): Promise<void> {
  const visited = new Set<string>();
  let untimed = outputs;
  let ancestor: [id: string, until: number] | undefined = [id, Number.MAX_SAFE_INTEGER];
  while (ancestor && untimed.length > 0 && !visited.has(ancestor[0])) {
    const [runId, until]: [string, number] = ancestor;
    visited.add(runId);
    const [hasAttempts] = await reader.optional("select 1 from _smithers_attempts where run_id = $1 limit 1", runId);
    if (hasAttempts) {
      const sql = `select p.seq, (
          select max(a.finished_at_ms) from _smithers_attempts a
          where a.run_id = $4 and a.node_id = p.node_id and a.iteration = p.iteration
            and a.state = 'finished' and a.finished_at_ms <= $5
        ) from _smithers_output_provenance p where ${IN_RANGE}`;
      const times = new Map(await reader.query<[number, number | null]>(sql, id, from, to, runId, until));
      for (const row of untimed) row.at = times.get(row.seq) ?? null;
      untimed = untimed.filter(({ at }) => at === null);
    }
    const sql = "select parent_run_id, created_at_ms from _smithers_branches where run_id = $1";
    [ancestor] = await reader.optional<[string, number]>(sql, runId);
  }
}

export async function readRows(reader: DatabaseReader, id: string, from: number, to: number): Promise<StoredRow[]> {
  const outputs = await readOutputs(reader, id, from, to);
  await addTimes(reader, id, from, to, outputs);
  return outputs.concat(await readSignals(reader, id, from, to)).sort((a, b) => a.seq - b.seq);
}

/**
 * The output rows that have no provenance, each with the seq -1.
 *
 * The query uses `except`, because Postgres makes an anti-join quadratic for a run that is newer than its statistics.
 * The `order by` lets SQLite merge the two indexes, and SQLite would drop it from a subquery that has no limit.
 */
export async function readUnsequenced(reader: DatabaseReader, id: string): Promise<StoredRow[]> {
  const rows: StoredRow[] = [];
  for (const table of reader.catalog.outputs.values()) {
    const sql = `select p.node_id, p.iteration ${table.selectList} from (
        select t.run_id, t.node_id, ${table.iteration} as iteration from ${table.from} where t.run_id = $1
        except select run_id, node_id, iteration from _smithers_output_provenance where run_id = $1 and output_table = $2
        order by 2, 3 limit ${Number.MAX_SAFE_INTEGER}
      ) p ${table.joinToProvenance}`;
    for (const found of await reader.query<[string, number]>(sql, id, table.name)) {
      const [nodeId, iteration] = found;
      const cells = table.cells(found, 2);
      rows.push({ seq: -1, at: null, kind: "output", table: table.name, nodeId, iteration, cells });
    }
  }
  return rows;
}

/** The size of the rows with `from <= seq < to`. Both databases know a text's size without loading it. */
export async function weigh(reader: DatabaseReader, id: string, from: number, to: number): Promise<Weight> {
  const weight = { bytes: 0, largest: 0 };
  async function add(size: string, rows: string, ...values: (string | number)[]): Promise<void> {
    const sql = `select coalesce(sum(${size}), 0), coalesce(max(${size}), 0) ${rows}`;
    const [[bytes, largest]] = await reader.query<[number, number]>(sql, id, ...values);
    weight.bytes += bytes;
    weight.largest = Math.max(weight.largest, largest);
  }
  await add("octet_length(payload_json)", `from _smithers_signals p where ${IN_RANGE}`, from, to);
  if (from === 0 && to === Number.MAX_SAFE_INTEGER) {
    for (const table of reader.catalog.outputs.values()) {
      await add(table.rowBytes, `from ${table.from} where run_id = $1`);
    }
  } else {
    for (const table of await tablesIn(reader, id, from, to)) {
      await add(table.rowBytes, rowsInRange(table), from, to, table.name);
    }
  }
  return weight;
}

/** The lowest or highest seq from `from` on that provenance or a signal has taken. */
export async function outermostSeq(
  reader: DatabaseReader,
  id: string,
  edge: "min" | "max",
  from: number,
): Promise<number | undefined> {
  const [[seq]] = await reader.query<[number | null]>(
    `select ${edge}(seq) from (
       select ${edge}(seq) as seq from _smithers_signals where run_id = $1 and seq >= $2
       union all select ${edge}(seq) from _smithers_output_provenance where run_id = $1 and seq >= $2
     ) edges`,
    id,
    from,
  );
  return seq ?? undefined;
}
