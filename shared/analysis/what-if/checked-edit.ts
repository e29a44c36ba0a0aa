import type { Replay } from "../../replay/replay.ts";
import type { NewRow, SignalKey } from "../../runs/row.ts";
import { matchesCorrelation } from "../../runs/row-window.ts";
import { actorOfEdit, type Edit } from "../../runs/what-if.ts";
import { isPlain } from "../../values/entries.ts";
import { FoldbackError } from "../../values/error.ts";
import type { Schema } from "../../values/schema.ts";
import { describeIssues } from "../describe-source.ts";

function parseOrRefuse(what: string, schema: Schema, value: unknown): unknown {
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  const reasons = describeIssues(parsed.error?.issues ?? []);
  throw new FoldbackError("PAYLOAD_INVALID", `The schema of ${what} rejects this. ${reasons}`);
}

/** A table gives an absent field back as null, so a null that its field can't hold stands for absent. */
function withoutAbsentFields(shape: Record<string, unknown>, value: unknown): unknown {
  if (!isPlain(value)) return value;
  const refusesNull = (name: string): boolean => (shape[name] as Schema | undefined)?.safeParse(null).success === false;
  return Object.fromEntries(Object.entries(value).filter(([name, field]) => field !== null || !refusesNull(name)));
}

function checkedInput(replay: Replay, input: unknown): unknown {
  const { workflow, decoder } = replay.program;
  const schema = workflow?.tables.schemaOf("input");
  if (!schema) return input;
  const { shape = {} } = schema;
  const parsed = parseOrRefuse("the input", schema, withoutAbsentFields(shape, decoder.asWritten("input", input)));
  return decoder.asStored("input", parsed);
}

function checkedOutput(replay: Replay, table: string, payload: unknown): unknown {
  const { workflow, decoder } = replay.program;
  const schema = workflow?.tables.schemaOf(table);
  if (!schema) return payload;
  parseOrRefuse(table, schema, withoutAbsentFields(schema.shape ?? {}, decoder.asWritten(table, payload)));
  return decoder.asStored(table, payload);
}

/** A signal is refused only where every source that reads it would reject it. */
function checkSignal(replay: Replay, { signalName, correlationId }: SignalKey, payload: unknown): void {
  const schemas = [...replay.folded.values()]
    .flatMap(({ declaration }) => declaration.sources)
    .filter((source) => source.kind === "eventReceived")
    .filter((source) => source.signalName === signalName && matchesCorrelation(correlationId, source.filter))
    .map(({ schema }) => schema);
  const allReject = schemas.every((schema) => schema?.safeParse(payload).success === false);
  if (allReject && schemas[0]) parseOrRefuse(signalName, schemas[0], payload);
}

function checkedPayload(replay: Replay, row: NewRow): unknown {
  if (row.kind === "output") return checkedOutput(replay, row.table, row.payload);
  checkSignal(replay, row, row.payload);
  return row.payload;
}

/** A recording opens without its code, but a what-if has nothing else to go by. */
function refuseWithoutCode(replay: Replay, edit: Edit): void {
  const { system, rows, record } = replay;
  const actor = actorOfEdit(edit, record.run, rows);
  const refusal = system?.refusalToReplay(actor);
  if (refusal)
    throw new FoldbackError("WHAT_IF_INVALID", `A what-if replays ${actor} under today's code, and ${refusal}.`);
}

/** The edit with its payload as it would be read back from a store. Throws where the workflow's schema rejects it. */
export function checkedEdit(replay: Replay, edit: Edit): Edit {
  refuseWithoutCode(replay, edit);
  if (edit.op === "input") return { ...edit, input: checkedInput(replay, edit.input) };
  if (edit.op === "insert") return { ...edit, row: { ...edit.row, payload: checkedPayload(replay, edit.row) } };
  const row = replay.rows[replay.positionOf(edit.seq) - 1];
  if (edit.op !== "replace" || !row) return edit;
  return { ...edit, payload: checkedPayload(replay, { ...row, payload: edit.payload }) };
}
