import { type Cells, physicalName } from "../../runs/row.ts";
import { JsonDecoder } from "../../runs/row-decoder.ts";
import { isPlain } from "../../values/entries.ts";
import type { ColumnKind, SmithersRecord } from "./record.ts";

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
export class SmithersDecoder extends JsonDecoder {
  private readonly guessed: Tables = new Map();

  /** Without `tables`, as when the workflow won't load, it goes by column names and kinds. */
  constructor(
    protected override readonly record: SmithersRecord,
    private readonly tables?: Tables,
  ) {
    super(record);
  }

  override input(): unknown {
    const { input } = this.record;
    if ("json" in input) return super.input();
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

  protected override output(table: string, cells: Cells): unknown {
    const fields = this.tables?.get(table) ?? this.guess(table, cells);
    const payload = this.fields(fields, cells, false);
    return fields.length === 1 && fields[0].name === "payload" ? payload.payload : payload;
  }

  private guess(table: string, cells: Cells): Field[] {
    const kinds = this.record.columnKinds?.[table];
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
