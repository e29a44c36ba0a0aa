import { physicalName } from "../../runs/row.ts";
import type { ColumnKind } from "./record.ts";

export interface SchemaField {
  name: string;
  column: string;
  kind: ColumnKind;
}

/** A workflow's fields, by physical table name. `input` is absent where the workflow declares none. */
export type Tables = Map<string, SchemaField[]>;

interface ZodDefinition {
  type: string;
  innerType?: ZodSchema;
  values?: unknown[];
}

export interface ZodSchema {
  _zod?: { def: ZodDefinition };
  shape?: Record<string, ZodSchema>;
}

const WRAPPERS = ["optional", "nullable", "default"];

function kindOf(schema: ZodSchema): ColumnKind {
  const { type, innerType, values } = schema._zod?.def ?? { type: "unknown" };
  if (innerType && WRAPPERS.includes(type)) return kindOf(innerType);
  if (type === "enum") return "string";
  const plain = type === "literal" && values?.length === 1 ? typeof values[0] : type;
  return plain === "string" || plain === "number" || plain === "boolean" ? plain : "json";
}

export function fieldsOf(schema: ZodSchema): SchemaField[] {
  return Object.entries(schema.shape ?? {}).map(([name, type]) => ({
    name,
    column: physicalName(name),
    kind: kindOf(type),
  }));
}

/** A field's name as far as its column tells: `exit_code` may have been declared as `exitCode`, or as it stands. */
export function nameFromColumn(column: string): string {
  return column.replace(/_([a-z])/g, (_, letter: string) => letter.toUpperCase());
}

export function fieldFromColumn(column: string, kind: ColumnKind): SchemaField {
  return { name: nameFromColumn(column), column, kind };
}

/** Smithers keeps a whole value in such a table's one column. */
export function isLonePayload(fields: SchemaField[]): boolean {
  return fields.length === 1 && fields[0].name === "payload";
}

/** How Smithers reads text that may be JSON: what doesn't parse is that text. */
export function parseOrKeep(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}
