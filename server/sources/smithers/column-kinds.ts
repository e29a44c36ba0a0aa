import type { ColumnKind, ColumnKinds } from "../../../shared/runtimes/smithers/record.ts";
import type { Session } from "./catalog.ts";

/** Columns come in their table's order, which is the order of a payload's keys when there is no schema to give it. */
export async function readColumnKinds(session: Session): Promise<ColumnKinds> {
  const tables = new Map<string, Map<string, ColumnKind>>();
  const noted = await session.optional<[string, string, ColumnKind]>(
    "select table_name, column_name, kind from _smithers_output_schema_columns",
  );
  for (const [table, column, kind] of noted) tables.set(table, (tables.get(table) ?? new Map()).set(column, kind));
  const inTableOrder = (table: string, kinds: Map<string, ColumnKind>): [string, ColumnKind][] => {
    const columns = session.catalog.outputs.get(table)?.columns ?? [];
    return [...kinds].sort(([a], [b]) => columns.indexOf(a) - columns.indexOf(b));
  };
  return Object.fromEntries([...tables].map(([name, kinds]) => [name, Object.fromEntries(inTableOrder(name, kinds))]));
}
