import type { StoredInput } from "../../../shared/runs/row.ts";
import type { Run } from "../../../shared/runs/run.ts";
import type { SmithersRecord } from "../../../shared/runtimes/smithers/record.ts";
import { readColumnKinds } from "./column-kinds.ts";
import { restoreOutputs, unresumedForks } from "./fork.ts";
import type { DatabaseReader } from "./reader.ts";
import { objectOf, parseOrNull, textOf } from "./recorded-json.ts";
import { readUnsequenced } from "./rows.ts";
import { readSnapshotPart } from "./snapshots.ts";

async function readInput(reader: DatabaseReader, id: string): Promise<StoredInput> {
  const table = reader.catalog.input;
  if (!table) return { cells: {} };
  const [found] = await reader.query(`select 0 ${table.selectList} from ${table.from} where run_id = $1`, id);
  return { cells: found ? table.cells(found, 1) : {} };
}

export async function readRecord(reader: DatabaseReader, run: Run, bareStrings: boolean): Promise<SmithersRecord> {
  const columns = reader.catalog.columns("_smithers_runs", [
    "workflow_name",
    "workflow_path",
    "workflow_hash",
    "config_json",
  ]);
  const [[name, path, graphHash, configJson]] = await reader.query<(string | null)[]>(
    `select ${columns} from _smithers_runs where run_id = $1`,
    run.id,
  );
  const config = objectOf(parseOrNull(configJson));
  const patches = Object.entries(objectOf(config.workflowPatches)).map(([id, answer]) => [id.trim(), answer === true]);
  const [fork] = await unresumedForks(reader, run.id);
  return {
    run,
    input: fork ? { fields: objectOf(await readSnapshotPart(reader, fork, "input")) } : await readInput(reader, run.id),
    columnKinds: await readColumnKinds(reader),
    bareStrings,
    unsequenced: fork
      ? (await restoreOutputs(reader, fork)).filter(({ seq }) => seq < 0)
      : await readUnsequenced(reader, run.id),
    workflowName: name ?? undefined,
    patches: Object.fromEntries(patches),
    recorded: {
      entryHash: textOf(objectOf(config.__smithersDurability).entryWorkflowHash),
      graphHash,
      root: (path && run.workflow && path.slice(0, -run.workflow.length - 1)) || null,
    },
  };
}
