import type { StoredInput } from "../../../shared/runs/row.ts";
import type { Run } from "../../../shared/runs/run.ts";
import type { SmithersRecord } from "../../../shared/runtimes/smithers/record.ts";
import type { Session } from "./catalog.ts";
import { readColumnKinds } from "./column-kinds.ts";
import { restoreOutputs, unresumedForks } from "./fork.ts";
import { objectOf, parseOrNull, textOf } from "./recorded-json.ts";
import { readUnsequenced } from "./rows.ts";
import { readPart } from "./snapshots.ts";

async function readInput(session: Session, id: string): Promise<StoredInput> {
  const table = session.catalog.input;
  if (!table) return { cells: {} };
  const [found] = await session.query(`select 0 ${table.select} from ${table.from} where run_id = $1`, id);
  return { cells: found ? table.cells(found, 1) : {} };
}

export async function readRecord(session: Session, run: Run, bareStrings: boolean): Promise<SmithersRecord> {
  const columns = session.catalog.columns("_smithers_runs", [
    "workflow_name",
    "workflow_path",
    "workflow_hash",
    "config_json",
  ]);
  const [[name, path, graphHash, configJson]] = await session.query<(string | null)[]>(
    `select ${columns} from _smithers_runs where run_id = $1`,
    run.id,
  );
  const config = objectOf(parseOrNull(configJson));
  const patches = Object.entries(objectOf(config.workflowPatches)).map(([id, answer]) => [id.trim(), answer === true]);
  const [fork] = await unresumedForks(session, run.id);
  return {
    run,
    input: fork ? { fields: objectOf(await readPart(session, fork, "input")) } : await readInput(session, run.id),
    columnKinds: await readColumnKinds(session),
    bareStrings,
    unsequenced: fork
      ? (await restoreOutputs(session, fork)).filter(({ seq }) => seq < 0)
      : await readUnsequenced(session, run.id),
    workflowName: name ?? undefined,
    patches: Object.fromEntries(patches),
    recorded: {
      entryHash: textOf(objectOf(config.__smithersDurability).entryWorkflowHash),
      graphHash,
      root: (path && run.workflow && path.slice(0, -run.workflow.length - 1)) || null,
    },
  };
}
