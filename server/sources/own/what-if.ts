import { type RowKey, rowName, type StoredRow } from "../../../shared/runs/row.ts";
import type { RunRecord } from "../../../shared/runs/run.ts";
import type { Edit, WhatIf } from "../../../shared/runs/what-if.ts";
import { isObject } from "../../../shared/values/entries.ts";
import { FoldbackError } from "../../../shared/values/error.ts";
import { encodeRow, encodeValue } from "./encode.ts";
import type { NewRun } from "./runs.ts";
import { checkSeq } from "./store.ts";

function refuse(problem: string): never {
  throw new FoldbackError("WHAT_IF_INVALID", `The what-if was not saved: ${problem}.`);
}

/** The fields that every what-if has. Those of its edit are checked as it is applied. */
export function parseWhatIf(whatIf: unknown): WhatIf {
  const { parent, label, edit, keepLater } = isObject(whatIf) ? whatIf : refuse("it must be an object");
  if (typeof parent !== "string") refuse("parent must be a run's id");
  if (typeof (label ?? "") !== "string") refuse("label must be a string");
  if (typeof keepLater !== "boolean") refuse("keepLater must be true or false");
  if (!isObject(edit)) refuse("edit must be an object");
  return whatIf as WhatIf;
}

interface Edited {
  rows: StoredRow[];
  /** The seq of the edit, past which rows count as later. */
  at: number;
  label: string;
  note: string;
  /** The row that was added, which displaces any other with its key. */
  added?: StoredRow;
  input?: RunRecord["input"];
}

function sameOutput(a: RowKey, b: RowKey | undefined): boolean {
  if (a.kind !== "output" || b?.kind !== "output") return false;
  return a.table === b.table && a.nodeId === b.nodeId && a.iteration === b.iteration;
}

/** Puts `row` just past `after`, at the time of its neighbour. Later rows move up only until a gap takes the push. */
function placed(rows: StoredRow[], row: StoredRow, after: number): StoredRow[] {
  const earlier = rows.filter(({ seq }) => seq <= after);
  const later = rows.slice(earlier.length);
  const at = earlier.at(-1)?.at ?? later[0]?.at ?? row.at;
  let taken = after + 1;
  const pushed = later.map((next) => (next.seq > taken ? next : { ...next, seq: ++taken }));
  return [...earlier, { ...row, seq: after + 1, at, hypothetical: true }, ...pushed];
}

function applyEdit(rows: StoredRow[], edit: Edit, actor: boolean): Edited {
  const top = rows.at(-1)?.seq ?? -1;
  const rowAt = (seq: number): StoredRow => rows.find((row) => row.seq === seq) ?? refuse(`the run has no row ${seq}`);
  const place = (after: number): string => (after < 0 ? "to the start" : `after row ${after}`);
  switch (edit.op) {
    case "insert": {
      checkSeq("edit.after", edit.after, top);
      const added = encodeRow(edit.row, actor, 0, Date.now());
      const others = rows.filter((row) => !sameOutput(row, added));
      const name = rowName(added);
      const note = `Added ${name} ${place(edit.after)}`;
      return { rows: placed(others, added, edit.after), at: edit.after + 1, label: `${name} added`, note, added };
    }
    case "replace": {
      const old = rowAt(edit.seq);
      const row = encodeRow({ ...old, payload: edit.payload }, actor, old.seq, old.at);
      return {
        rows: rows.map((each) => (each === old ? { ...row, hypothetical: true } : each)),
        at: old.seq,
        label: `${rowName(old)} edited`,
        note: `Edited row ${old.seq} (${rowName(old)})`,
      };
    }
    case "drop": {
      const old = rowAt(edit.seq);
      const note = `Dropped row ${old.seq} (${rowName(old)})`;
      return { rows: rows.filter((row) => row !== old), at: old.seq, label: `${rowName(old)} dropped`, note };
    }
    case "move": {
      const old = rowAt(edit.seq);
      checkSeq("edit.after", edit.after, top);
      if (edit.after === old.seq) refuse("a row can't be moved after itself");
      const others = rows.filter((row) => row !== old);
      const note = `Moved row ${old.seq} (${rowName(old)}) ${place(edit.after)}`;
      return { rows: placed(others, old, edit.after), at: edit.after + 1, label: `${rowName(old)} moved`, note };
    }
    case "input": {
      const input = { json: encodeValue(edit.input, actor, "input") };
      return { rows, at: -1, label: "input edited", note: "Changed the input", input };
    }
    default:
      return refuse("edit.op must be insert, replace, drop, move or input");
  }
}

/** The run that a what-if makes of its parent. `labels` are those already in use. */
export function whatIfRun(whatIf: WhatIf, parent: RunRecord, parentRows: StoredRow[], labels: Set<unknown>): NewRun {
  const { run, recorded: _, ...record } = parent;
  const edited = applyEdit(parentRows, whatIf.edit, run.holdsEvents);
  const rows = whatIf.keepLater ? edited.rows : edited.rows.filter(({ seq }) => seq <= edited.at);
  let shared = 0;
  while (shared < rows.length && rows[shared] === parentRows[shared]) shared++;
  let label = edited.label;
  for (let copy = 2; labels.has(label); copy++) label = `${edited.label} ${copy}`;
  return {
    ...record,
    label: whatIf.label?.trim() || label,
    workflow: run.workflow,
    actor: run.holdsEvents,
    machine: run.machine,
    origin: "what-if",
    parent: { runId: run.id, seq: rows[shared - 1]?.seq ?? -1 },
    note: rows.length < edited.rows.length ? `${edited.note}, and cut the later rows` : edited.note,
    input: edited.input ?? record.input,
    unsequenced: record.unsequenced.filter((row) => !sameOutput(row, edited.added)),
    rows,
  };
}
