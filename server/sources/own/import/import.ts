import { parse } from "node:path";
import { FoldbackError, hasCode, messageOf } from "../../../../shared/values/error.ts";
import { leavesProject } from "../leaves-project.ts";
import type { OwnStore } from "../store.ts";
import { type ImportedRun, readEvents } from "./events.ts";
import { isHeader, readExportedRun } from "./exported-run.ts";
import { importError } from "./import-error.ts";
import { readItems } from "./read-items.ts";

interface ImportOptions {
  /** The file's name, for messages, and for the id of a list of events. */
  name: string;
  /** Relative to the project's root. It overrides an export's own, as does `machine`. */
  workflow?: string;
  machine?: string;
  /** Whether another store has a run with this id. */
  taken: (id: string) => boolean;
}

const NAME_THE_WORKFLOW = "Name the file that exports the machine with --workflow";

function readRun(bytes: Buffer, { name, workflow }: ImportOptions): ImportedRun {
  const items = readItems(bytes, name);
  const { done, value: first } = items.next();
  if (done) throw importError(name, "it holds no run and no events");
  if (!isHeader(first)) {
    const run = readEvents(first, items);
    if (workflow !== undefined) return run;
    throw importError(name, `a list of events doesn't say which machine it is for. ${NAME_THE_WORKFLOW}`);
  }
  const run = readExportedRun(first, items);
  if (workflow === undefined && leavesProject(run.workflow ?? "")) {
    first.refuse(`its workflow is outside the project. ${NAME_THE_WORKFLOW}`);
  }
  return run;
}

function readOrRefuse(bytes: Buffer, options: ImportOptions): ImportedRun {
  try {
    return readRun(bytes, options);
  } catch (error) {
    if (!hasCode(error, "IMPORT_INVALID")) throw error;
    throw new FoldbackError("IMPORT_INVALID", `${messageOf(error)} Nothing was imported.`);
  }
}

/** A label names a run as an id does, so a copy gets its own of both. */
function freeNames(
  id: string,
  label: string | null,
  isTaken: (id: string) => boolean,
): { id: string; label: string | null } {
  if (!isTaken(id)) return { id, label };
  let copy = 1;
  while (isTaken(`import-${copy}-${id}`)) copy++;
  return { id: `import-${copy}-${id}`, label: label && `${label} (import-${copy})` };
}

/** Adds an exported run, or a list of XState events, as one run: all of it, or nothing. */
export function importRuns(own: OwnStore, bytes: Buffer, options: ImportOptions): { id: string; rows: number } {
  const run = readOrRefuse(bytes, options);
  const wantedId = run.id ?? (parse(options.name).name || "events");
  const isTaken = (id: string): boolean => options.taken(id) || own.find(id) !== undefined;
  const id = own.transaction(() =>
    own.createRun({
      ...run,
      ...freeNames(wantedId, run.label ?? null, isTaken),
      origin: "import",
      workflow: options.workflow ?? run.workflow,
      machine: run.recording ? run.machine : (options.machine ?? run.machine),
    }),
  );
  return { id, rows: run.rows.length };
}
