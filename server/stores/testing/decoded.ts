import { Decoder, type Tables } from "../../../shared/rows/decode.ts";
import { physicalName, type Row } from "../../../shared/rows/row.ts";
import type { RunRecord } from "../../../shared/rows/run.ts";
import type { RunStore } from "../../../shared/rows/run-store.ts";

/** The recorded fields whose names can't be told from their columns. */
const IRREGULAR = ["httpURL", "already_snake"];

/** Stands in for the workflows' schemas. */
function tablesOf({ columnKinds }: RunRecord): Tables {
  const nameOf = (column: string): string =>
    IRREGULAR.find((name) => physicalName(name) === column) ??
    column.replace(/_([a-z])/g, (_, letter: string) => letter.toUpperCase());
  return new Map(
    Object.entries(columnKinds).map(([table, kinds]) => [
      table,
      Object.entries(kinds).map(([column, kind]) => ({ name: nameOf(column), column, kind })),
    ]),
  );
}

export async function decodedRows(store: RunStore, id: string): Promise<Row[]> {
  const record = (await store.readRun(id)) as RunRecord;
  const decoder = new Decoder(record, tablesOf(record));
  return (await store.readRows(id, 0, Number.POSITIVE_INFINITY)).map((row) => decoder.row(row));
}
