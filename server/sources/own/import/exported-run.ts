import * as z from "zod/mini";
import { encodePlain, storedKeyOf } from "../../../../shared/runs/encode.ts";
import type { Cells, StoredRow } from "../../../../shared/runs/row.ts";
import type { ColumnKinds } from "../../../../shared/runtimes/smithers/record.ts";
import { JSONL_FORMAT } from "../jsonl.ts";
import { RECORDING, ROW_RECORD } from "../recording-schema.ts";
import type { ImportedRun } from "./events.ts";
import type { ImportItem } from "./import-item.ts";

// An actor's values are already tagged in the file, so every value is stored as the plain JSON that it is there.

function formatProblem({ input: format }: { input?: unknown }): string {
  return Number(format) > JSONL_FORMAT
    ? `the file has format ${format}, and this release reads up to ${JSONL_FORMAT}. Upgrade Foldback`
    : `"foldback" must be the format's version, a number from 1 to ${JSONL_FORMAT}`;
}

const TEXT = z.nullish(z.string({ error: ({ path }) => `"${String(path?.[0])}" must be a string` }));

const BAD_POSTGRES = '"postgres" must be as the export wrote it, or left out';

const POSTGRES = z.object(
  {
    fields: z.record(z.string(), z.array(z.string(BAD_POSTGRES), BAD_POSTGRES), BAD_POSTGRES),
    loaded: z.optional(z.array(z.string(BAD_POSTGRES), BAD_POSTGRES)),
    restored: z.optional(z.boolean(BAD_POSTGRES)),
    unconfirmedInput: z.optional(z.record(z.string(), z.unknown(), BAD_POSTGRES)),
  },
  BAD_POSTGRES,
);

const HEADER = z.object({
  foldback: z.literal([1, JSONL_FORMAT], { error: formatProblem }),
  id: TEXT,
  label: TEXT,
  workflow: TEXT,
  status: TEXT,
  machine: TEXT,
  note: TEXT,
  workflowName: TEXT,
  actor: z._default(z.boolean('"actor" must be true or false'), false),
  patches: z._default(z.record(z.string(), z.boolean(), '"patches" must be an object'), {}),
  auth: z.optional(z.record(z.string(), z.unknown(), '"auth" must be an object')),
  rootDir: TEXT,
  postgres: z.optional(POSTGRES),
  engine: z.optional(z.boolean('"engine" must be true or false')),
  error: z.nullish(z.object({ code: z.literal("ACTOR_FAILED"), message: z.string() })),
  recording: z.optional(RECORDING),
  rows: z.optional(z.int('"rows" must be a whole number')),
  input: z._default(z.unknown(), {}),
});

const BAD_SEQ = '"seq" must be a whole number from 0 up';

/** All but the row's key, which the store checks. An output without provenance has the seq -1. */
const ROW = z.object({
  seq: z.int(BAD_SEQ).check(z.gte(-1, BAD_SEQ)),
  at: z._default(z.nullable(z.number('"at" must be a time in epoch milliseconds, or null')), null),
  payload: z.nonoptional(z.unknown(), 'the row has no "payload"'),
  hypothetical: z.optional(z.unknown()),
  broken: z.optional(z.unknown()),
});

const RECORDED_ROW = z.object({
  kind: z.literal("signal", "a recording holds only signals"),
  actor: z.string('a recording\'s row needs the "actor" that took it'),
  sender: z.optional(z.string()),
  record: z.optional(ROW_RECORD),
});

const CELLS = z.record(z.string(), z.union([z.string(), z.number()]));

export function isHeader({ fields }: ImportItem): boolean {
  return "foldback" in fields && !("type" in fields);
}

function readRow(item: ImportItem, isRecorded: boolean): StoredRow {
  if (isHeader(item)) item.refuse("a second run starts here. A file holds one run");
  const key = item.blame(() => storedKeyOf(isRecorded ? item.fields : { ...item.fields, actor: undefined }));
  const { seq, at, payload, hypothetical, broken } = item.parse(ROW);
  if (seq < 0 && key.kind === "signal") item.refuse(BAD_SEQ);
  const { sender, record } = isRecorded ? item.parse(RECORDED_ROW) : {};
  const recorded = isRecorded && { sender, record: JSON.stringify(record) };
  const base = { seq, at, ...recorded, ...(hypothetical === true && { hypothetical: true as const }) };
  // A broken row's payload is what was stored: a text, or the cells of an output.
  if (broken && typeof payload === "string") return { ...base, ...key, json: payload };
  if (broken && key.kind === "output" && CELLS.safeParse(payload).success) {
    return { ...base, ...key, cells: payload as Cells };
  }
  return { ...base, ...key, json: item.blame(() => encodePlain(payload, "payload")) };
}

function readRows(items: Iterable<ImportItem>, isRecorded: boolean): StoredRow[] {
  const rows: StoredRow[] = [];
  const seqs = new Set<number>();
  const outputs = new Set<string>();
  for (const item of items) {
    const row = readRow(item, isRecorded);
    if (row.seq >= 0 && seqs.has(row.seq)) item.refuse(`an earlier row has the seq ${row.seq} too`);
    seqs.add(row.seq);
    if (row.kind === "output") {
      const key = JSON.stringify([row.table, row.nodeId, row.iteration]);
      if (outputs.has(key)) item.refuse("an earlier row has the same table, nodeId and iteration");
      outputs.add(key);
    }
    rows.push(row);
  }
  return rows;
}

/** Only broken rows come as cells. Reading each of their columns as JSON keeps them broken without the schema too. */
function kindsOf(rows: StoredRow[]): ColumnKinds {
  const tables = new Map<string, ColumnKinds[string]>();
  for (const row of rows) {
    if (!("cells" in row)) continue;
    const kinds = Object.fromEntries(Object.keys(row.cells).map((column) => [column, "json" as const]));
    tables.set(row.table, { ...tables.get(row.table), ...kinds });
  }
  return Object.fromEntries(tables);
}

/** What `exportLines` wrote. */
export function readExportedRun(first: ImportItem, rest: Iterable<ImportItem>): ImportedRun {
  const header = first.parse(HEADER);
  const { recording } = header;
  const root = recording?.opening.find((note) => note.kind === "start");
  if (recording && root?.parent !== null) first.refuse("the recording's opening starts no root actor");
  const rows = readRows(rest, recording !== undefined);
  if (header.rows !== undefined && header.rows !== rows.length) {
    first.refuse(
      `the header announces ${header.rows} rows and the file has ${rows.length}. ` +
        'If it was cut short, copy it again; if you edited it, remove "rows" from the header',
    );
  }
  return {
    id: header.id || undefined,
    label: header.label,
    workflow: header.workflow ?? null,
    status: header.status ?? undefined,
    machine: root?.actor ?? header.machine,
    recording: JSON.stringify(recording),
    error: header.error,
    note: header.note,
    holdsEvents: header.actor,
    input: { json: first.blame(() => encodePlain(header.input, "input")) },
    workflowName: header.workflowName ?? undefined,
    patches: header.patches,
    auth: header.auth,
    rootDir: header.rootDir ?? undefined,
    postgres: header.postgres,
    engine: header.engine,
    columnKinds: kindsOf(rows),
    unsequenced: rows.filter(({ seq }) => seq < 0),
    rows: rows.filter(({ seq }) => seq >= 0),
  };
}
