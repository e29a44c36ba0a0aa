// How a run's input becomes a row of the table `input`, and comes back. A field named `payload` is special each way.
import { type Container, isObject } from "../../values/entries.ts";
import { isLonePayload, parseOrKeep, type SchemaField } from "./fields.ts";

/** The table of a workflow that has no input schema. */
export const SCHEMALESS_INPUT: SchemaField[] = [{ name: "payload", column: "payload", kind: "json" }];

const DECIMAL = /^-?(0|[1-9]\d*)(\.\d+)?(e[+-]?\d+)?$/i;

export function rowOfInput(input: Container, declared: SchemaField[]): Container {
  return isLonePayload(declared) ? { payload: input } : input;
}

/** `ctx.input`. Where `payload` has other fields beside it, that is the whole row, with its `runId`. */
export function inputOfRow(row: Container, runId: unknown): unknown {
  if (!Object.hasOwn(row, "payload")) return row;
  if (Object.keys(row).length > 1) return { runId, ...row };
  const { payload } = row;
  return typeof payload === "string" ? parseOrKeep(payload) : (payload ?? {});
}

/**
 * The input that a fork's first resume stores, given the row in its snapshot with `--input` merged over it. What is in
 * `payload` moves up beside the other fields, and a number's field takes a number that was given as text.
 */
export function inputOfFork(snapshotRow: Container, declared: SchemaField[]): Container {
  const { runId: _, payload, ...others } = snapshotRow;
  const input = isObject(payload) ? { ...payload, ...others } : others;
  for (const { name, kind } of declared) {
    const value = input[name];
    if (kind === "number" && typeof value === "string" && DECIMAL.test(value.trim())) input[name] = Number(value);
  }
  return input;
}
