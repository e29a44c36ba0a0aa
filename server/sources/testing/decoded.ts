import { physicalName, type Row } from "../../../shared/runs/row.ts";
import type { RunRecord } from "../../../shared/runs/run.ts";
import type { RunSource } from "../../../shared/runs/run-source.ts";
import { SmithersDecoder } from "../../../shared/runtimes/smithers/decoder.ts";
import { nameFromColumn, type Tables } from "../../../shared/runtimes/smithers/fields.ts";
import type { SmithersRecord } from "../../../shared/runtimes/smithers/record.ts";
import { decoderOf } from "../own/decoder.ts";

/** The recorded fields whose names can't be told from their columns. */
const IRREGULAR = ["httpURL", "already_snake"];

/** Stands in for the workflows' schemas. */
function tablesOf({ columnKinds = {} }: SmithersRecord): Tables {
  const nameOf = (column: string): string =>
    IRREGULAR.find((name) => physicalName(name) === column) ?? nameFromColumn(column);
  return new Map(
    Object.entries(columnKinds).map(([table, kinds]) => [
      table,
      Object.entries(kinds).map(([column, kind]) => ({ name: nameOf(column), column, kind })),
    ]),
  );
}

export async function decodedRows(store: RunSource, id: string): Promise<Row[]> {
  const record = (await store.readRun(id)) as RunRecord;
  const decoder = record.run.holdsEvents ? decoderOf(record) : new SmithersDecoder(record, tablesOf(record));
  return (await store.readRows(id, 0, Number.POSITIVE_INFINITY)).map((row) => decoder.row(row));
}
