import type { Cells } from "../../runs/row.ts";
import type { Container } from "../../values/entries.ts";
import type { Cell, ReadKind, SmithersBackend } from "./backends.ts";
import { isLonePayload, nameFromColumn, parseOrKeep, type SchemaField } from "./fields.ts";

/** Writes and reads one table's rows, without their key columns, as Smithers does on one backend. */
export class TableCodec {
  /** The fields of a row that was read. */
  readonly fields: SchemaField[];

  /** With `bareStrings`, text in a JSON column that doesn't parse is that string. */
  constructor(
    table: string,
    readonly declared: SchemaField[],
    private readonly backend: SmithersBackend,
    private readonly bareStrings: boolean,
  ) {
    this.fields = backend.fieldsRead(table, declared);
  }

  /** Throws where a JSON column is broken. */
  read(cells: Cells, read: ReadKind): Container {
    const row: Container = {};
    for (const { name, column, kind } of this.fields) {
      const cell = Object.hasOwn(cells, column) ? cells[column] : undefined;
      if (kind === "boolean") row[name] = this.backend.boolean(cell, read);
      else if (cell === undefined) row[name] = null;
      else row[name] = kind === "json" ? this.parse(cell) : cell;
    }
    return row;
  }

  /** Takes a field under the name that it was declared with, or that it was read with. */
  write(row: Container): Cells {
    const cells: Cells = {};
    for (const { name, column, kind } of [...this.fields, ...this.declared]) {
      const value = Object.hasOwn(row, name) ? row[name] : undefined;
      if (value !== undefined && value !== null) cells[column] = this.backend.cellOf(value, kind);
    }
    return cells;
  }

  /** What a mapper gets of a row that was read. */
  payloadOf(row: Container): unknown {
    return isLonePayload(this.fields) ? row.payload : row;
  }

  /** Undoes what reading did to a row, so that its schema accepts it. A field that the table lacks is kept. */
  asDeclared(row: Container): Container {
    const isRead = (name: string): boolean => name === "runId" || this.fields.some((field) => field.name === name);
    const entries = Object.entries(row).flatMap(([name, value]): [string, unknown][] => {
      const field = this.declared.find((each) => each.name === name || nameFromColumn(each.column) === name);
      if (field) return [[field.name, this.declaredValue(field, value)]];
      return isRead(name) ? [] : [[name, value]];
    });
    return Object.fromEntries(entries);
  }

  private declaredValue({ column, kind }: SchemaField, value: unknown): unknown {
    const kindRead = this.fields.find((field) => field.column === column)?.kind;
    const hasNumericBooleans = this.backend.boolean(1, "read-back") === 1;
    if (kind === "boolean" && hasNumericBooleans && (value === 0 || value === 1)) return value === 1;
    if (kind === "json" && kindRead !== "json" && typeof value === "string") return this.parse(value);
    const wasParsed = kind === "string" && kindRead === "json" && typeof value !== "string" && value !== null;
    return wasParsed ? JSON.stringify(value) : value;
  }

  private parse(cell: Cell): unknown {
    if (typeof cell !== "string") return cell;
    return this.bareStrings ? parseOrKeep(cell) : JSON.parse(cell);
  }
}
