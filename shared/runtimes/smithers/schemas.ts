import type { OutputTables } from "../../replay/runtime.ts";
import { physicalName } from "../../runs/row.ts";
import type { Schema } from "../../values/schema.ts";
import { fieldsOf, isLonePayload, type Tables, type ZodSchema } from "./fields.ts";

export type TableSchema = Schema & ZodSchema & { clone?(): TableSchema };

const TABLE_NAME = Symbol.for("drizzle:Name");

/** The schemas given to one call of `createSmithers`, and every way that a workflow can name their tables. */
export class Schemas implements OutputTables {
  readonly fields: Tables = new Map();
  /** `outputs` and `tables`, as the workflow gets them. */
  readonly outputs: Record<string, TableSchema> = {};
  readonly handles: Record<string, object> = {};
  private readonly byTable = new Map<string, TableSchema>();
  private readonly keys = new Map<unknown, string>();

  constructor(schemas: Record<string, TableSchema>) {
    const outputs = Object.entries(schemas).filter(([key]) => key !== "input");
    for (const [key, schema] of Object.entries(schemas)) {
      const table = physicalName(key);
      this.fields.set(table, fieldsOf(schema));
      this.byTable.set(table, schema);
      this.handles[key] = { [TABLE_NAME]: table };
    }
    for (const [key, schema] of outputs) {
      // A schema under two keys names neither table, so each key gets a copy that does.
      const shared = outputs.some(([other, otherSchema]) => otherSchema === schema && other !== key);
      this.outputs[key] = (shared && schema.clone?.()) || schema;
      this.keys.set(this.outputs[key], key);
    }
  }

  readonly tableOf = (target: unknown): string | undefined =>
    this.keys.get(target) ?? (target as { [TABLE_NAME]?: string } | null | undefined)?.[TABLE_NAME];

  schemaOf(table: string): TableSchema | undefined {
    return this.byTable.get(physicalName(table));
  }

  isLonePayload(table: string): boolean {
    return isLonePayload(this.fields.get(physicalName(table)) ?? []);
  }
}
