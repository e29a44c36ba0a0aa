import { encodePlain, encoderOf } from "../../../shared/runs/encode.ts";
import type { Row } from "../../../shared/runs/row.ts";
import type { Run } from "../../../shared/runs/run.ts";
import type { ReplayNotes } from "../../../shared/runtimes/smithers/record.ts";

export const JSONL_FORMAT = 2;

/** The rest of what a Smithers run's fold can depend on. */
interface ExportExtras extends ReplayNotes {
  unsequenced?: Row[];
  recording?: string;
}

/** The fields as a JSON object, followed by one more whose value is JSON text already. */
function withField(fields: object, name: string, json: string): string {
  return `${JSON.stringify(fields).slice(0, -1)},"${name}":${json}}`;
}

/**
 * A header and then a line for each row, without line ends. docs/stores.md describes them. A recording's
 * input and payloads are to be given as kept values, since revived ones can't cross a thread.
 */
export function* exportLines(
  run: Run,
  input: unknown,
  rows: Iterable<Row>,
  { unsequenced = [], recording, ...notes }: ExportExtras = {},
): Iterable<string> {
  const encode = run.hasStates ? encodePlain : encoderOf(run);
  const allRows = [...unsequenced, ...rows];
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
  yield withField(header, "input", encode(input, "input"));
  for (const { payload, record, ...rest } of allRows) {
    const fields = record === undefined ? rest : { ...rest, record: JSON.parse(record) };
    // A broken row's payload is what was stored, and is never tagged.
    const json = fields.broken === undefined ? encode(payload, "payload") : encodePlain(payload, "payload");
    yield withField(fields, "payload", json);
  }
}
