import type { Row } from "../../../shared/runs/row.ts";
import type { Run } from "../../../shared/runs/run.ts";
import { encodeValue } from "./encode.ts";

export const JSONL_FORMAT = 1;

/** The rest of what a Smithers run's fold can depend on. */
interface Extras {
  patches?: Record<string, boolean>;
  workflowName?: string;
  unsequenced?: Row[];
}

function withField(fields: object, name: string, json: string): string {
  return `${JSON.stringify(fields).slice(0, -1)},"${name}":${json}}`;
}

function lineOf({ payload, ...row }: Row, actor: boolean): string {
  return withField(row, "payload", encodeValue(payload, actor && row.broken === undefined, "payload"));
}

/** A header and then a line for each row, without line ends. docs/stores.md describes them. */
export function* exportLines(run: Run, input: unknown, rows: Iterable<Row>, extras: Extras = {}): Iterable<string> {
  const { id, label, workflow, status, holdsEvents: actor, machine, note } = run;
  const { patches, workflowName, unsequenced = [] } = extras;
  const all = [...unsequenced, ...rows];
  const header = {
    foldback: JSONL_FORMAT,
    id,
    label,
    workflow,
    status,
    actor,
    machine,
    note,
    workflowName,
    patches,
    rows: all.length,
  };
  yield withField(header, "input", encodeValue(input, actor, "input"));
  for (const row of all) yield lineOf(row, actor);
}
