import type { Note, RecordingMessage, StartNote, StateChange } from "../../../shared/machine/recording.ts";
import { encodeTagged } from "../../../shared/runs/encode.ts";
import type { StoredRow } from "../../../shared/runs/row.ts";
import { FoldbackError, messageOf, type Problem } from "../../../shared/values/error.ts";
import { revive } from "../../../shared/values/kept.ts";
import { preview } from "../../../shared/values/preview.ts";
import { checkLimits } from "../run-limits.ts";
import type { OpenDatabase } from "../sqlite-file.ts";
import { StoredRun } from "./stored-run.ts";

type MessageOf<Kind> = Extract<RecordingMessage, { kind: Kind }>;

const LONGEST_ERROR = 1000;

function refuse(id: string, reason: string): never {
  throw new FoldbackError("RUN_NOT_RECORDABLE", `Run ${id} ${reason}.`);
}

function crashIn({ status, result }: StateChange = {}): Problem | undefined {
  if (status !== "error") return undefined;
  const thrown = revive(result);
  const text = thrown instanceof Error || typeof thrown === "string" ? messageOf(thrown) : preview(thrown, 200);
  return { code: "ACTOR_FAILED", message: text.slice(0, LONGEST_ERROR) };
}

function noteCrash(stored: StoredRun, notes: Note[]): void {
  for (const note of notes) {
    const crash = "state" in note && note.actor === stored.run.machine && crashIn(note.state);
    if (crash) stored.recording.setError(crash);
  }
}

/** A run without rows that no recorder has had, or that has been forked or rewound to its start. */
export function isBlank({ rows, hasStates, status }: StoredRun["run"]): boolean {
  return rows === 0 && (!hasStates || status === "open");
}

function open(database: OpenDatabase, { run: id, label, opening }: MessageOf<"open">, isTrusted: boolean): void {
  const root = opening.find((note): note is StartNote => note.kind === "start" && note.parent === null);
  if (!root) refuse(id, "has no root actor in its opening");
  const input = { json: "input" in root ? JSON.stringify(root.input) : encodeTagged(undefined) };
  const found = StoredRun.find(database, id);
  if (found && !(isTrusted && isBlank(found.run))) {
    if (!found.run.hasStates) refuse(id, "exists, and is no recording");
    return;
  }
  if (!found) {
    const machine = opening.find((note) => note.kind === "machine" && note.hash === root.machine);
    const workflow = (machine?.kind === "machine" && machine.source?.file) || null;
    StoredRun.create(database, { id, label, workflow, origin: "run", input });
  }
  const stored = StoredRun.find(database, id) as StoredRun;
  stored.makeRecording(root.actor, input, { opening, closing: [] });
  noteCrash(stored, opening);
}

export function storedRowOf({ seq, at, type, actor, sender, payload, record }: MessageOf<"row">): StoredRow {
  const json = JSON.stringify(payload);
  return {
    seq,
    at,
    kind: "signal",
    signalName: type,
    correlationId: null,
    actor,
    sender,
    json,
    record: JSON.stringify(record),
  };
}

/** Gives the row's size, or undefined where it is stored already. A row's state builds on all before it. */
function addRow(stored: StoredRun, message: MessageOf<"row">, top: number): number | undefined {
  const row = storedRowOf(message);
  const { seq, actor, record } = message;
  if (seq <= top) {
    const [known] = stored.rows.read(seq, seq + 1);
    if (known?.at === row.at && known.record === row.record) return undefined;
    refuse(stored.run.id, `has another row ${seq}, so something else has written to it`);
  }
  const { before = [], during = [], state = {} } = record;
  const lost = before.reduce((sum, note) => sum + (note.kind === "gap" ? note.rows : 0), 0);
  if (seq !== top + 1 + lost) refuse(stored.run.id, `ends at row ${top}, and row ${seq} doesn't follow on from that`);
  noteCrash(stored, [...before, { kind: "state", actor, state }, ...during]);
  return stored.rows.insert(row);
}

function setStatus(stored: StoredRun, { status, closing, after }: MessageOf<"status">, top: number): void {
  // It is from before the last row, or comes after rows that never arrived.
  if (after !== undefined && after < top) return;
  if (after !== undefined && after > top) {
    stored.setStatus("ended");
    return;
  }
  stored.setStatus(status);
  stored.recording.setClosing(closing);
  noteCrash(stored, closing);
}

/** Stores messages that are all of one run. Only a trusted sender may write to a run that no recorder made. */
export function recordMessages(database: OpenDatabase, messages: RecordingMessage[], isTrusted: boolean): void {
  const [first] = messages;
  const id = first.run;
  if (first.kind === "open") open(database, first, isTrusted);
  const stored = StoredRun.find(database, id) ?? refuse(id, "was never opened, or has been deleted");
  if (!stored.run.hasStates || !(isTrusted || stored.run.origin === "run")) refuse(id, "is no live recording");
  let top = stored.rows.top();
  let rowsAdded = 0;
  let uncounted = 0;

  function countBytes(): void {
    if (uncounted > 0) stored.recording.countRows(uncounted);
    uncounted = 0;
  }

  for (const message of messages) {
    if (message.kind === "status") {
      // Counting rows clears the closing notes, so it can't wait until after these are set.
      countBytes();
      setStatus(stored, message, top);
    }
    if (message.kind !== "row") continue;
    const bytes = addRow(stored, message, top);
    if (bytes === undefined) continue;
    checkLimits(id, { rows: stored.run.rows + ++rowsAdded });
    uncounted += bytes;
    top = message.seq;
  }
  countBytes();
  stored.countChange({ rowsAdded });
}
