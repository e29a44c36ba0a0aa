// The same rows reach a workflow in another form on each of Smithers' backends.
import { type Cells, physicalName } from "../../runs/row.ts";
import { isObject } from "../../values/entries.ts";
import { fieldFromColumn, nameFromColumn, parseOrKeep, type SchemaField, type Tables } from "./fields.ts";
import { SCHEMALESS_INPUT } from "./input-row.ts";
import type { ColumnKind, PostgresNotes } from "./record.ts";

export type Cell = string | number;

/** A process loads the outputs that are there when it starts, and reads a row back when it reaches that row's task. */
export type ReadKind = "input" | "loaded" | "read-back";

export interface SmithersBackend {
  /** The fields that a row of the table has when it is read, given those that the schema declares. */
  fieldsRead(table: string, declared: SchemaField[]): SchemaField[];
  /** `cell` is undefined for NULL. */
  boolean(cell: Cell | undefined, read: ReadKind): unknown;
  /** The cell that is written for a value other than null. */
  cellOf(value: unknown, kind: ColumnKind): Cell;
}

/** What Postgres is sent for a value, whatever its column. */
export function plainCellOf(value: unknown): Cell {
  if (isObject(value)) return JSON.stringify(value);
  return typeof value === "string" ? value : Number(value);
}

/** Rows are read by the schema. */
export const SQLITE: SmithersBackend = {
  fieldsRead: (_table, declared) => declared,
  boolean: (cell, read) => (cell === undefined && read === "input" ? null : Number(cell) === 1),
  cellOf: (value, kind) => (kind === "json" ? JSON.stringify(value) : plainCellOf(value)),
};

/** Rows are read whole and named after their columns. Only loading them turns 1 and 0 into booleans. */
export class PostgresBackend implements SmithersBackend {
  readonly cellOf = plainCellOf;

  constructor(private readonly notes: PostgresNotes) {}

  fieldsRead(table: string, declared: SchemaField[]): SchemaField[] {
    const { fields } = this.notes;
    const recorded = Object.hasOwn(fields, table) ? fields[table].map(physicalName) : [];
    // A field that the schema has gained since would get its column at the next start.
    const columns = new Set([...recorded, ...declared.map(({ column }) => column)]);
    return [...columns].map((column) => {
      const field = declared.find((candidate) => candidate.column === column);
      // Smithers looks a field's kind up by the rebuilt name, which misses a field declared as `exit_code`.
      const kind = field?.name === nameFromColumn(column) ? field.kind : "string";
      return fieldFromColumn(column, column === "payload" && kind !== "boolean" ? "json" : kind);
    });
  }

  boolean(cell: Cell | undefined, read: ReadKind): unknown {
    return read === "loaded" ? Boolean(cell) : (cell ?? null);
  }
}

/** The cells that Postgres would hold for a row that SQLite holds as these. */
export function asPostgresCells(cells: Cells, declared: SchemaField[]): Cells {
  const converted = { ...cells };
  for (const { column, kind } of declared) {
    const cell = cells[column];
    if (kind === "json" && typeof cell === "string") converted[column] = plainCellOf(parseOrKeep(cell));
  }
  return converted;
}

/** Whether the run's latest snapshot has something that SQLite would not have given for these schemas. */
function showsPostgres({ fields, unconfirmedInput = {} }: PostgresNotes, tables: Tables): boolean {
  const declaredInput = tables.get("input") ?? [];
  const hasNumberForBoolean = declaredInput.some(({ name, kind }) => {
    return kind === "boolean" && typeof unconfirmedInput[name] === "number";
  });
  const hasRebuiltName = [...tables].some(([table, declared]) => {
    const seen = Object.hasOwn(fields, table) ? fields[table] : [];
    return declared.some(({ name, column }) => !seen.includes(name) && seen.includes(nameFromColumn(column)));
  });
  const inputFields = tables.get("input") ?? SCHEMALESS_INPUT;
  const others = Object.keys(unconfirmedInput).filter((name) => !inputFields.some((field) => field.name === name));
  // A field that has since left the schema is told from another workflow's column by its value.
  const hasOthersColumn = others.length > 0 && others.every((name) => unconfirmedInput[name] === null);
  return hasNumberForBoolean || hasRebuiltName || hasOthersColumn;
}

/** The notes of a run that Smithers last ran on Postgres. Undefined for one that it last ran on SQLite. */
export function confirmedNotes(
  notes: PostgresNotes | undefined,
  tables: Tables | undefined,
): PostgresNotes | undefined {
  if (!notes?.unconfirmedInput) return notes;
  return tables && showsPostgres(notes, tables) ? notes : undefined;
}
