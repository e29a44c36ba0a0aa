import { messageOf } from "../error.ts";
import { isPlain } from "../values/entries.ts";
import { fromJson } from "../values/json.ts";
import { type Cells, type ColumnKind, physicalName, type Row, type StoredRow } from "./row.ts";
import type { RunRecord } from "./run.ts";

export interface Field {
  name: string;
  column: string;
  kind: ColumnKind;
}

/** A workflow's fields, by physical table name. `input` is absent where the workflow declares none. */
export type Tables = Map<string, Field[]>;

interface ZodDefinition {
  type: string;
  innerType?: ZodSchema;
  values?: unknown[];
}

export interface ZodSchema {
  _zod?: { def: ZodDefinition };
  shape?: Record<string, ZodSchema>;
}

function kindOf(schema: ZodSchema): ColumnKind {
  const { type, innerType, values } = schema._zod?.def ?? { type: "unknown" };
  if (innerType && ["optional", "nullable", "default"].includes(type)) return kindOf(innerType);
  const plain = type === "literal" && values?.length === 1 ? typeof values[0] : type;
  if (plain === "enum") return "string";
  return plain === "string" || plain === "number" || plain === "boolean" ? plain : "json";
}

export function fieldsOf(schema: ZodSchema): Field[] {
  return Object.entries(schema.shape ?? {}).map(([name, type]) => ({
    name,
    column: physicalName(name),
    kind: kindOf(type),
  }));
}

/** The best reading of a column without the schema: `httpURL` and `already_snake` can't be told from their names. */
function guessField(column: string, kind: ColumnKind): Field {
  return { name: column.replace(/_([a-z])/g, (_, letter: string) => letter.toUpperCase()), column, kind };
}

/** Turns what a store holds into what Smithers' loaders would hand to the workflow. */
export class Decoder {
  private readonly guessed: Tables = new Map();

  /** Without `tables`, as when the workflow won't load, it goes by column names and kinds. */
  constructor(
    private readonly record: Pick<RunRecord, "input" | "columnKinds" | "bareStrings"> & { run: { actor: boolean } },
    private readonly tables?: Tables,
  ) {}

  row(stored: StoredRow): Row {
    let payload: unknown;
    let broken: string | undefined;
    try {
      payload = "json" in stored ? this.parse(stored.json) : this.output(stored.table, stored.cells);
    } catch (error) {
      payload = "json" in stored ? stored.json : stored.cells;
      broken = messageOf(error);
    }
    const { seq, at } = stored;
    const row: Row =
      stored.kind === "signal"
        ? { seq, kind: "signal", signalName: stored.signalName, correlationId: stored.correlationId, payload, at }
        : { seq, kind: "output", table: stored.table, nodeId: stored.nodeId, iteration: stored.iteration, payload, at };
    if (broken !== undefined) row.broken = broken;
    if (stored.hypothetical) row.hypothetical = true;
    return row;
  }

  /** Throws where the stored input is broken JSON. */
  input(): unknown {
    const { input } = this.record;
    if ("json" in input) return this.parse(input.json);
    const fields = this.tables?.get("input");
    if ("fields" in input) {
      const { runId: _, ...given } = input.fields;
      if (fields) return Object.fromEntries(fields.map(({ name }) => [name, given[name] ?? null]));
      if (Object.keys(given).join() !== "payload") return given;
      return typeof given.payload === "string" ? JSON.parse(given.payload) : (given.payload ?? {});
    }
    const { cells } = input;
    if (fields) return this.fields(fields, cells, null);
    if (this.tables || Object.keys(cells).join() === "payload") {
      return cells.payload === undefined ? {} : this.cell(cells.payload, "json");
    }
    return Object.fromEntries(Object.entries(cells).map(([column, cell]) => [guessField(column, "string").name, cell]));
  }

  private parse(json: string): unknown {
    return this.record.run.actor ? fromJson(JSON.parse(json)) : JSON.parse(json);
  }

  private output(table: string, cells: Cells): unknown {
    const fields = this.tables?.get(table) ?? this.guess(table, cells);
    const payload = this.fields(fields, cells, false);
    return fields.length === 1 && fields[0].name === "payload" ? payload.payload : payload;
  }

  private guess(table: string, cells: Cells): Field[] {
    const kinds = this.record.columnKinds[table];
    if (!isPlain(kinds)) return Object.keys(cells).map((column) => guessField(column, "string"));
    const fields = this.guessed.get(table) ?? Object.entries(kinds).map(([column, kind]) => guessField(column, kind));
    this.guessed.set(table, fields);
    return fields;
  }

  /** A NULL boolean reads as false in an output, and as null in the input. */
  private fields(fields: Field[], cells: Cells, nullBoolean: false | null): Record<string, unknown> {
    const decoded: Record<string, unknown> = {};
    for (const { name, column, kind } of fields) {
      if (Object.hasOwn(cells, column)) decoded[name] = this.cell(cells[column], kind);
      else decoded[name] = kind === "boolean" ? nullBoolean : null;
    }
    return decoded;
  }

  private cell(cell: string | number, kind: ColumnKind): unknown {
    if (kind === "boolean") return Number(cell) === 1;
    if (kind !== "json" || typeof cell !== "string") return cell;
    try {
      return JSON.parse(cell);
    } catch (error) {
      if (this.record.bareStrings) return cell;
      throw error;
    }
  }
}
