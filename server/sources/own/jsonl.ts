import type { Row } from "../../../shared/runs/row.ts";
import type { Run } from "../../../shared/runs/run.ts";
import type { ReplayNotes } from "../../../shared/runtimes/smithers/record.ts";
import { encodePlain, encoderOf } from "./encode.ts";

export const JSONL_FORMAT = 1;

/** The rest of what a Smithers run's fold can depend on. */
interface ExportExtras extends ReplayNotes {
  unsequenced?: Row[];
}

/** The fields as a JSON object, followed by one more whose value is JSON text already. */
function withField(fields: object, name: string, json: string): string {
  return `${JSON.stringify(fields).slice(0, -1)},"${name}":${json}}`;
}

/** A header and then a line for each row, without line ends. docs/stores.md describes them. */
export function* exportLines(
  run: Run,
  input: unknown,
  rows: Iterable<Row>,
  { unsequenced = [], ...notes }: ExportExtras = {},
): Iterable<string> {
  const encode = encoderOf(run);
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
    rows: allRows.length,
  };
  yield withField(header, "input", encode(input, "input"));
  for (const { payload, ...fields } of allRows) {
    // A broken row's payload is what was stored, and is never tagged.
    const json = fields.broken === undefined ? encode(payload, "payload") : encodePlain(payload, "payload");
    yield withField(fields, "payload", json);
  }
}
