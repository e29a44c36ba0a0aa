import type { SignalSource } from "../../fold/sources.ts";
import type { Replay } from "../../replay/replay.ts";
import type { NewRow, SignalKey } from "../../runs/row.ts";
import { matchesCorrelation } from "../../runs/row-window.ts";
import { actorOfEdit, type Edit } from "../../runs/what-if.ts";
import { isPlain } from "../../values/entries.ts";
import { FoldbackError } from "../../values/error.ts";
import type { Schema } from "../../values/schema.ts";
import { type Model, parseWhole, type ShapedSchema } from "./parse-whole.ts";

/** A table gives an absent field back as null, so a null that its field can't hold stands for absent. */
function withoutAbsentFields({ shape = {} }: ShapedSchema, value: unknown): unknown {
  if (!isPlain(value)) return value;
  const refusesNull = (name: string): boolean => (shape[name] as Schema | undefined)?.safeParse(null).success === false;
  return Object.fromEntries(Object.entries(value).filter(([name, field]) => field !== null || !refusesNull(name)));
}

/** An output's payload, or for the table `input` the input. */
function checkedForTable(replay: Replay, table: string, value: unknown, model: Model): unknown {
  const { workflow, decoder } = replay.program;
  const schema = workflow?.tables.schemaOf(table);
  if (!schema) return value;
  const isInput = table === "input";
  const written = (each: unknown): unknown => withoutAbsentFields(schema, decoder.asWritten(table, each));
  const what = isInput ? "the input" : table;
  const parsed = parseWhole(what, [schema], written(value), { ...model, value: written(model.value) });
  return decoder.asStored(table, isInput ? parsed : value);
}

function signalSources({ folded }: Replay): SignalSource[] {
  const sources = [...folded.values()].flatMap(({ declaration }) => declaration.sources);
  return sources.filter((source) => source.kind === "eventReceived");
}

/** A source without a schema takes any payload. */
function checkSignal(replay: Replay, key: SignalKey, payload: unknown, model: Model): void {
  const { signalName, correlationId } = key;
  const schemas = signalSources(replay)
    .filter((source) => source.signalName === signalName && matchesCorrelation(correlationId, source.filter))
    .map(({ schema }) => schema);
  if (schemas.length === 0 || schemas.includes(null)) return;
  parseWhole(signalName, schemas as Schema[], payload, model);
}

/** A space at either end can't be seen, and would keep every source from reading the signal. */
function refuseStraySpace(replay: Replay, { signalName, correlationId }: SignalKey): void {
  function check(what: string, text: string): void {
    if (text === text.trim() || isSpelledOut(replay, text)) return;
    const end = text === text.trimEnd() ? "starts" : "ends";
    throw new FoldbackError("ROW_INVALID", `The ${what} ${JSON.stringify(text)} ${end} with a space. Remove it.`);
  }
  check(replay.record.run.holdsEvents ? "event type" : "signal name", signalName);
  check("correlation id", correlationId ?? "");
}

/** Whether a source or a transition has just that text. */
function isSpelledOut(replay: Replay, text: string): boolean {
  const isRead = signalSources(replay).some(({ signalName, filter }) =>
    [signalName, filter.correlationId].includes(text),
  );
  return (
    isRead || [...replay.timelines.values()].some(({ chart }) => chart.transitions.some(({ event }) => event === text))
  );
}

function checkedPayload(replay: Replay, row: NewRow, model: Model): unknown {
  if (row.kind === "output") return checkedForTable(replay, row.table, row.payload, model);
  checkSignal(replay, row, row.payload, model);
  return row.payload;
}

function checkedAddition(replay: Replay, row: NewRow): NewRow {
  if (row.kind === "signal") refuseStraySpace(replay, row);
  const recorded = row.kind === "output" ? replay.scope.log.outputs(row.table).at(-1)?.payload : undefined;
  return { ...row, payload: checkedPayload(replay, row, { value: recorded, isEdited: false }) };
}

/** A recording opens without its code, but a what-if has nothing else to go by. */
function refuseWithoutCode({ system, rows, record }: Replay, edit: Edit): void {
  if (!system) return;
  const actor = actorOfEdit(edit, record.run, rows);
  const refusal = system.refusalToReplay(actor);
  if (refusal)
    throw new FoldbackError("WHAT_IF_INVALID", `A what-if replays ${actor} under today's code, and ${refusal}.`);
}

/** The edit with its payload as it would be read back from a store. Throws where some of it would be rejected or lost. */
export function checkedEdit(replay: Replay, edit: Edit): Edit {
  refuseWithoutCode(replay, edit);
  const editOf = (value: unknown): Model => ({ value, isEdited: true });
  if (edit.op === "input")
    return { ...edit, input: checkedForTable(replay, "input", edit.input, editOf(replay.scope.input)) };
  if (edit.op === "insert") return { ...edit, row: checkedAddition(replay, edit.row) };
  const row = replay.rows[replay.positionOf(edit.seq) - 1];
  if (edit.op !== "replace" || !row) return edit;
  return { ...edit, payload: checkedPayload(replay, { ...row, payload: edit.payload }, editOf(row.payload)) };
}
