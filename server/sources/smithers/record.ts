import type { StoredInput } from "../../../shared/runs/row.ts";
import type { Run } from "../../../shared/runs/run.ts";
import type { SmithersRecord } from "../../../shared/runtimes/smithers/record.ts";
import type { Container } from "../../../shared/values/entries.ts";
import { readAuth } from "./auth.ts";
import { readColumnKinds } from "./column-kinds.ts";
import { restoreOutputs, unresumedForks } from "./fork.ts";
import { readPostgresNotes } from "./postgres-notes.ts";
import type { DatabaseReader } from "./reader.ts";
import { objectOf, parseOrNull, textOf } from "./recorded-json.ts";
import { readUnsequenced } from "./rows.ts";
import { readSnapshotPart, type SnapshotRef } from "./snapshots.ts";

type RecordContent = Pick<SmithersRecord, "input" | "unsequenced">;

const RECORD_COLUMNS = ["workflow_name", "workflow_path", "workflow_hash", "config_json"];

async function readInput(reader: DatabaseReader, id: string): Promise<StoredInput> {
  const table = reader.catalog.input;
  if (!table) return { cells: {} };
  const [found] = await reader.query(`select 0 ${table.selectList} from ${table.from} where run_id = $1`, id);
  return { cells: found ? { run_id: id, ...table.cells(found, 1) } : {} };
}

async function contentOfRun(reader: DatabaseReader, id: string): Promise<RecordContent> {
  return { input: await readInput(reader, id), unsequenced: await readUnsequenced(reader, id) };
}

async function contentOfFork(reader: DatabaseReader, fork: SnapshotRef): Promise<RecordContent> {
  const parentsInput = objectOf(await readSnapshotPart(reader, fork, "input"));
  const restored = await restoreOutputs(reader, fork);
  return {
    input: { fields: { ...parentsInput, runId: fork.runId } },
    unsequenced: restored.filter(({ seq }) => seq < 0),
  };
}

function patchesOf(config: Container): Record<string, boolean> {
  const answers = Object.entries(objectOf(config.workflowPatches));
  return Object.fromEntries(answers.map(([id, answer]) => [id.trim(), answer === true]));
}

/** The project's folder where the run was made: its recorded path, less the part inside the project. */
function recordedRootOf({ workflow }: Run, path: string | null): string | null {
  if (!path || !workflow) return null;
  return path.slice(0, -workflow.length - 1) || null;
}

export async function readRecord(reader: DatabaseReader, run: Run): Promise<SmithersRecord> {
  const [[name, path, graphHash, configJson]] = await reader.query<(string | null)[]>(
    `select ${reader.catalog.columns("_smithers_runs", RECORD_COLUMNS)} from _smithers_runs where run_id = $1`,
    run.id,
  );
  const config = objectOf(parseOrNull(configJson));
  const [fork] = await unresumedForks(reader, run.id);
  return {
    run,
    ...(fork ? await contentOfFork(reader, fork) : await contentOfRun(reader, run.id)),
    columnKinds: await readColumnKinds(reader),
    bareStrings: reader.backend === "postgres",
    postgres: await readPostgresNotes(reader, run),
    workflowName: name ?? undefined,
    patches: patchesOf(config),
    auth: await readAuth(reader, run, config.auth),
    rootDir: textOf(config.rootDir) ?? undefined,
    recorded: {
      entryHash: textOf(objectOf(config.__smithersDurability).entryWorkflowHash),
      graphHash,
      root: recordedRootOf(run, path),
    },
  };
}
