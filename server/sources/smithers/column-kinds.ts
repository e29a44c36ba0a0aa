import type { ColumnKind, ColumnKinds } from "../../../shared/runtimes/smithers/record.ts";
import { remembered } from "../../../shared/values/groups.ts";
import type { DatabaseReader } from "./reader.ts";

/** Columns come in their table's order, which is the order of a payload's keys when there is no schema to give it. */
export async function readColumnKinds(reader: DatabaseReader): Promise<ColumnKinds> {
  const tables = new Map<string, Map<string, ColumnKind>>();
  const noted = await reader.optional<[string, string, ColumnKind]>(
    "select table_name, column_name, kind from _smithers_output_schema_columns",
  );
  for (const [table, column, kind] of noted) {
    remembered(tables, table, () => new Map()).set(column, kind);
  }
  const sorted = [...tables].map(([table, kinds]) => {
    const order = reader.catalog.outputs.get(table)?.columns ?? [];
    const inTableOrder = [...kinds].sort(([a], [b]) => order.indexOf(a) - order.indexOf(b));
    return [table, Object.fromEntries(inTableOrder)];
  });
  return Object.fromEntries(sorted);
}
