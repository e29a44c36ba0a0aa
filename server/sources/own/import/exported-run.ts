import type { Cells, StoredRow } from "../../../../shared/runs/row.ts";
import type { ColumnKinds } from "../../../../shared/runtimes/smithers/record.ts";
import { isPlain } from "../../../../shared/values/entries.ts";
import { encodeValue, keyOf } from "../encode.ts";
import { JSONL_FORMAT } from "../jsonl.ts";
import type { Entry } from "./entries.ts";
import type { Imported } from "./events.ts";

export function isHeader({ fields }: Entry): boolean {
  return "foldback" in fields && !("type" in fields);
}

function isCells(value: unknown): value is Cells {
  return isPlain(value) && Object.values(value).every((cell) => typeof cell === "string" || typeof cell === "number");
}

// An actor's values are already tagged in the file, so here all values are plain JSON.
function readRow(entry: Entry): StoredRow {
  if (isHeader(entry)) entry.refuse("a second run starts here. Import one run at a time");
  const { seq, at = null, hypothetical, broken, payload } = entry.fields;
  const key = entry.blame(() => keyOf(entry.fields));
  if (!Number.isSafeInteger(seq) || Number(seq) < (key.kind === "output" ? -1 : 0)) {
    entry.refuse('"seq" must be a whole number from 0 up');
  }
  if (at !== null && !Number.isFinite(at)) entry.refuse('"at" must be a time in epoch milliseconds, or null');
  if (payload === undefined) entry.refuse('the row has no "payload"');
  const base = {
    seq: Number(seq),
    at: at as number | null,
    ...(hypothetical === true && { hypothetical: true as const }),
  };
  if (broken && typeof payload === "string") return { ...base, ...key, json: payload };
  if (broken && key.kind === "output" && isCells(payload)) return { ...base, ...key, cells: payload };
  return { ...base, ...key, json: entry.blame(() => encodeValue(payload, false, "payload")) };
}

function readRows(entries: Entry[]): StoredRow[] {
  const seqs = new Set<number>();
  const outputs = new Set<string>();
  return entries.map((entry) => {
    const row = readRow(entry);
    if (row.seq >= 0 && seqs.has(row.seq)) entry.refuse(`an earlier row has the seq ${row.seq} too`);
    seqs.add(row.seq);
    if (row.kind === "output") {
      const key = JSON.stringify([row.table, row.nodeId, row.iteration]);
      if (outputs.has(key)) entry.refuse("an earlier row has the same table, nodeId and iteration");
      outputs.add(key);
    }
    return row;
  });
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
export function readExportedRun(header: Entry, entries: Entry[]): Imported {
  const { foldback: format, actor = false, rows: count, patches = {}, input = {} } = header.fields;
  if (Number(format) > JSONL_FORMAT) {
    header.refuse(`the file has format ${format}, and this release reads up to ${JSONL_FORMAT}. Upgrade Foldback`);
  }
  if (format !== JSONL_FORMAT) header.refuse(`"foldback" must be the format's version, the number ${JSONL_FORMAT}`);
  if (typeof actor !== "boolean") header.refuse('"actor" must be true or false');
  if (!isPlain(patches)) header.refuse('"patches" must be an object');
  const rows = readRows(entries);
  if (count !== undefined && count !== rows.length) {
    header.refuse(
      `the header announces ${JSON.stringify(count)} rows and the file has ${rows.length}. ` +
        'If it was cut short, copy it again; if you edited it, remove "rows" from the header',
    );
  }
  return {
    id: header.text("id") || undefined,
    label: header.text("label"),
    workflow: header.text("workflow"),
    status: header.text("status") ?? undefined,
    machine: header.text("machine"),
    note: header.text("note"),
    actor: actor === true,
    input: { json: header.blame(() => encodeValue(input, false, "input")) },
    workflowName: header.text("workflowName") ?? undefined,
    patches: patches as Record<string, boolean>,
    columnKinds: kindsOf(rows),
    unsequenced: rows.filter(({ seq }) => seq < 0),
    rows: rows.filter(({ seq }) => seq >= 0),
  };
}
