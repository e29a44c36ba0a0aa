import type { StoredInput } from "../../../shared/runs/row.ts";
import type { Run } from "../../../shared/runs/run.ts";
import type { SmithersRecord } from "../../../shared/runtimes/smithers/record.ts";
import { type Container, isPlain } from "../../../shared/values/entries.ts";
import { readColumnKinds } from "./column-kinds.ts";
import type { BackendName } from "./connection.ts";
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

/** A resume keeps only these four fields of a run's `auth`, and none of it unless all four are there. */
function authAfterResume({ triggeredBy, scopes, role, createdAt }: Container): Container | undefined {
  const hasTexts = [triggeredBy, role, createdAt].every((value) => typeof value === "string");
  if (!hasTexts || !Array.isArray(scopes)) return undefined;
  return { triggeredBy, scopes: scopes.filter((scope) => typeof scope === "string"), role, createdAt };
}

function authOf(run: Run, { auth }: Container): Container | undefined {
  if (!isPlain(auth)) return undefined;
  return run.awaitsResume ? authAfterResume(auth) : auth;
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

/** `backend` holds the run, and `root` is the project's folder. */
export async function readRecord(
  reader: DatabaseReader,
  run: Run,
  backend: BackendName,
  root: string,
): Promise<SmithersRecord> {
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
    bareStrings: backend === "postgres",
    postgres: await readPostgresNotes(reader, run, backend, root),
    workflowName: name ?? undefined,
    patches: patchesOf(config),
    auth: authOf(run, config),
    rootDir: textOf(config.rootDir) ?? undefined,
    recorded: {
      entryHash: textOf(objectOf(config.__smithersDurability).entryWorkflowHash),
      graphHash,
      root: recordedRootOf(run, path),
    },
  };
}
