import { encodePlain, encoderOf } from "../../../shared/runs/encode.ts";
import type { Row } from "../../../shared/runs/row.ts";
import type { Run } from "../../../shared/runs/run.ts";
import type { SavedStates } from "../../../shared/runs/saved-states.ts";
import type { ReplayNotes } from "../../../shared/runtimes/smithers/record.ts";

export const JSONL_FORMAT = 2;

/** The fields that hold a run's saved states. They come last in a line, and an import passes over them. */
export const STATE_FIELDS = ["states", "renderFailure", "unreplayed", "projectRoot"];

/** The rest of what a Smithers run's fold can depend on. */
interface ExportExtras extends ReplayNotes {
  unsequenced?: Row[];
  recording?: string;
  states?: SavedStates;
}

/** The fields as a JSON object, followed by one whose value is JSON text already, and by the text `last`. */
function withField(fields: object, name: string, json: string, last = ""): string {
  return `${JSON.stringify(fields).slice(0, -1)},"${name}":${json}${last}}`;
}

/** The text that ends each line, from its comma on, by the row's seq. The header's is under -1. */
export function stateFieldsBySeq(saved: SavedStates | undefined): Map<number, string> {
  const texts = new Map<number, string>();
  if (!saved) return texts;
  const { machines, renderFailure, unreplayed, projectRoot } = saved;
  for (const [id, changes] of machines) {
    const key = JSON.stringify(id);
    for (const [seq, change] of changes) {
      const others = texts.get(seq);
      const start = others === undefined ? ',"states":{' : `${others.slice(0, -1)},`;
      texts.set(seq, `${start}${key}:${JSON.stringify(change)}}`);
    }
  }
  const notes = JSON.stringify({ renderFailure, unreplayed, projectRoot }).slice(1, -1);
  texts.set(-1, (texts.get(-1) ?? ',"states":{}') + (notes && `,${notes}`));
  return texts;
}

/**
 * A header and then a line for each row, without line ends. docs/jsonl.md describes them. A recording's
 * input and payloads are to be given as kept values, since revived ones can't cross a thread.
 */
export function* exportLines(
  run: Run,
  input: unknown,
  rows: Iterable<Row>,
  { unsequenced = [], recording, states, ...notes }: ExportExtras = {},
): Iterable<string> {
  const encode = run.hasStates ? encodePlain : encoderOf(run);
  const allRows = [...unsequenced, ...rows];
  const stateFields = stateFieldsBySeq(states);
  const header = {
    foldback: JSONL_FORMAT,
    id: run.id,
    label: run.label,
    workflow: run.workflow,
    status: run.status,
    actor: run.holdsEvents,
    machine: run.machine,
    note: run.note,
    ...notes,
    ...(recording && { error: run.error, recording: JSON.parse(recording) }),
    rows: allRows.length,
  };
  yield withField(header, "input", encode(input, "input"), stateFields.get(-1));
  for (const { payload, record, ...rest } of allRows) {
    const fields = record === undefined ? rest : { ...rest, record: JSON.parse(record) };
    // A broken row's payload is what was stored, and is never tagged.
    const json = fields.broken === undefined ? encode(payload, "payload") : encodePlain(payload, "payload");
    yield withField(fields, "payload", json, rest.seq < 0 ? "" : stateFields.get(rest.seq));
  }
}
