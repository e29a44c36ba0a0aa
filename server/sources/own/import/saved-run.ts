import * as z from "zod/mini";
import type { SavedRun } from "../../../../shared/queries/export/saved-queries.ts";
import type { Run } from "../../../../shared/runs/run.ts";
import type { SavedChange, SavedChanges, SavedStates } from "../../../../shared/runs/saved-states.ts";
import { replayNotesOf } from "../../../../shared/runtimes/smithers/record.ts";
import { addToGroup } from "../../../../shared/values/groups.ts";
import { leavesProject } from "../leaves-project.ts";
import { PATCH } from "../recording-schema.ts";
import type { ImportedRun } from "./events.ts";
import { isHeader, readExportedRun } from "./exported-run.ts";
import { importError } from "./import-error.ts";
import type { ImportItem } from "./import-item.ts";
import { readItems } from "./read-items.ts";

export interface SavedFile {
  run: SavedRun;
  /** The line of each row by its seq, and of the header under -1. */
  lines: Map<number, number>;
}

const CHANGES = z.record(
  z.string(),
  z.strictObject({
    value: z.optional(z.unknown()),
    status: z.optional(z.string()),
    context: z.optional(z.unknown()),
    patch: z.optional(PATCH),
    output: z.optional(z.unknown()),
    failure: z.optional(z.string()),
  }),
);

const ROW_STATES = z.object({ states: CHANGES });

const HEADER_STATES = z.object({
  states: z.optional(CHANGES),
  renderFailure: z.optional(z.object({ seq: z.int(), message: z.string() })),
  unreplayed: z.optional(z.array(z.string())),
  projectRoot: z.optional(z.string()),
});

function runOf(
  { id, label, workflow, status, holdsEvents, machine, recording, error, rows }: ImportedRun,
  name: string,
): Run {
  return {
    id: id ?? name,
    label: label ?? null,
    workflow,
    status: status ?? "open",
    rows: rows.length,
    parent: null,
    origin: "import",
    hasFrames: false,
    holdsEvents: holdsEvents === true,
    hasStates: recording !== undefined,
    machine: machine ?? null,
    awaitsResume: null,
    note: null,
    error: error ?? null,
    createdAt: rows[0]?.at ?? 0,
    updatedAt: rows.at(-1)?.at ?? 0,
    stamp: "",
  };
}

/** Reads an exported run with its states, for no store. */
export function readSavedRun(bytes: Buffer, name: string): SavedFile {
  const items = readItems(bytes, name, { linesOnly: true });
  const { done, value: header } = items.next();
  if (done) throw importError(name, "it is empty");
  if (!isHeader(header)) header.refuse("it is not the first line of an exported run");
  const lines = new Map<number, number>();
  const machines = new Map<string, SavedChanges>();

  function take(seq: number, { line, fields }: ImportItem): void {
    lines.set(seq, line);
    for (const [id, change] of Object.entries(fields.states ?? {}))
      addToGroup(machines, id, [seq, change as SavedChange]);
  }

  function* rowItems(): Generator<ImportItem> {
    for (const item of items) {
      yield item;
      if ("states" in item.fields) item.parse(ROW_STATES);
      if (Number(item.fields.seq) >= 0) take(Number(item.fields.seq), item);
    }
  }

  const { states: starts, ...notes } = header.parse(HEADER_STATES);
  take(-1, header);
  const exported = readExportedRun(header, rowItems());
  if (leavesProject(exported.workflow ?? "")) header.refuse("its workflow is outside the project");
  const { rows, input, unsequenced = [], recording, columnKinds } = exported;
  rows.sort((a, b) => a.seq - b.seq);
  for (const changes of machines.values()) changes.sort(([a], [b]) => a - b);
  const run = runOf(exported, name);
  const record = { run, input, unsequenced, recording, columnKinds, ...replayNotesOf(exported), recorded: null };
  // A recording's own states are in its rows, unless it is a what-if.
  const hasStates = starts !== undefined || (recording !== undefined && !JSON.parse(recording).replayed);
  const states: SavedStates | undefined = hasStates ? { machines: [...machines], ...notes } : undefined;
  return { run: { record, rows, states }, lines };
}
