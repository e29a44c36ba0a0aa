import { parse } from "node:path";
import { checkLimits } from "../../run-limits.ts";
import type { OwnStore } from "../store.ts";
import { type Entry, entriesIn, importError } from "./entries.ts";
import { readEvents } from "./events.ts";
import { isHeader, readExportedRun } from "./exported-run.ts";

interface ImportOptions {
  /** The file's name, for messages, and for the id of a list of events. */
  name: string;
  /** Relative to the project's root. It overrides an export's own, as does `machine`. */
  workflow?: string;
  machine?: string;
  /** Whether another store has a run with this id. */
  taken: (id: string) => boolean;
}

function leavesProject(path: string): boolean {
  return /^([\\/]|[a-z]:)/i.test(path) || path.split(/[\\/]/).includes("..");
}

/** Adds an exported run, or a list of XState events, as one run: all of it, or nothing. */
export function importRuns(own: OwnStore, bytes: Uint8Array, options: ImportOptions): { id: string; rows: number } {
  const { name } = options;
  const entries: Entry[] = [];
  for (const entry of entriesIn(bytes, name)) {
    checkLimits(name, { rows: entries.length });
    entries.push(entry);
  }
  if (entries.length === 0) throw importError(name, "it holds no run and no events");
  const exported = isHeader(entries[0]);
  const run = exported ? readExportedRun(entries[0], entries.slice(1)) : readEvents(entries);
  if (options.workflow === undefined) {
    const step = "Name the file that exports the machine with --workflow";
    if (!exported) throw importError(name, `a list of events doesn't say which machine it is for. ${step}`);
    if (leavesProject(run.workflow ?? "")) entries[0].refuse(`its workflow is outside the project. ${step}`);
  }
  return own.transaction(() => {
    const wanted = run.id ?? (parse(name).name || "events");
    let id = wanted;
    for (let copy = 1; options.taken(id) || own.find(id); copy++) id = `import-${copy}-${wanted}`;
    own.createRun({
      ...run,
      id,
      // A label names a run as an id does, and the original is here too.
      label: run.label && id !== wanted ? `${run.label} (${id.slice(0, -wanted.length - 1)})` : run.label,
      origin: "import",
      workflow: options.workflow ?? run.workflow,
      machine: options.machine ?? run.machine,
    });
    return { id, rows: run.rows.length };
  });
}
