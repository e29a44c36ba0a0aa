import type { MachineOptions } from "../../shared/fold/mount.ts";
import { physicalName } from "../../shared/runs/row.ts";
import { isObject } from "../../shared/values/entries.ts";
import { FoldbackError } from "../../shared/values/error.ts";
import type { Schema } from "../../shared/values/schema.ts";

interface OutputSchema extends Schema {
  shape: object;
}

/** The zod object behind a source's target. Smithers has no public way from a name or a table to it. */
function schemaOf(ctx: object, output: unknown): OutputSchema | undefined {
  if (isObject(output) && "shape" in output && "safeParse" in output) return output as unknown as OutputSchema;
  const name = isObject(output) ? Reflect.get(output, Symbol.for("drizzle:Name")) : output;
  const registered = (ctx as { _zodToKeyName?: Map<OutputSchema, string> })._zodToKeyName ?? [];
  return [...registered].find(([, key]) => key === name || physicalName(key) === name)?.[0];
}

/** The envelope must pass the schema and then have a column: `kind`, or a lone `payload`, which takes all of it. */
function holdsTimeout(schema: OutputSchema): boolean {
  const fields = Object.keys(schema.shape);
  return (fields.includes("kind") || fields.join() === "payload") && schema.safeParse({ kind: "timeout" }).success;
}

/** Smithers finds this out only when the timeout fires, and then loses the timeout. */
export function checkTimeoutOutputs(ctx: object, { id, events }: MachineOptions): void {
  for (const [declarationIndex, source] of (events ?? []).entries()) {
    const schema = source.kind === "timedOut" && schemaOf(ctx, source.output);
    if (!schema || holdsTimeout(schema)) continue;
    throw new FoldbackError(
      "TASK_OUTPUT_SCHEMA_INVALID",
      `Machine "${id}": timedOut() at events[${declarationIndex}] reads an output that can't hold { kind: "timeout" }. ` +
        'Make the wait tagged, with the output z.object({ kind: z.enum(["signal", "timeout"]), payload: z.unknown().optional() }).',
      { machineId: id, declarationIndex },
    );
  }
}
