import { readFileSync, statSync } from "node:fs";
import { basename } from "node:path";
import { FoldbackError, messageOf } from "../../../shared/error.ts";
import { LIMITS } from "../../../shared/limits.ts";
import { refuseUnknownMachine } from "../../../shared/replay/unknown-machine.ts";
import { plural } from "../../../shared/values/preview.ts";
import { findProject } from "../../project/find.ts";
import { importRuns } from "../../stores/import.ts";
import { type CommonOptions, Session } from "../session.ts";
import { line, write, writeJson } from "../terminal.ts";
import { projectOfFile } from "./lint.ts";

function bytesOf(path: string): Uint8Array {
  try {
    if (statSync(path).size <= LIMITS.importBytes) return readFileSync(path);
  } catch (error) {
    throw new FoldbackError("PATH_NOT_FOUND", `Can't read ${path}: ${messageOf(error)}. Check the path.`);
  }
  throw new FoldbackError(
    "LIMIT_EXCEEDED",
    `${path} is past the ${LIMITS.importBytes / 2 ** 20} MB that can be imported. Split the run.`,
  );
}

export async function importCommand(path: string, options: CommonOptions & { workflow?: string }): Promise<void> {
  const bytes = bytesOf(path);
  const here = findProject(undefined, options);
  const config =
    options.workflow === undefined ? here : projectOfFile(options.workflow, { ...options, project: here.root });
  const { project, inspector } = await Session.open(options, config);
  if (config.file !== null) {
    const machines = (await inspector.charts(config.file)).map(({ id }) => id);
    refuseUnknownMachine(machines, options.machine);
  }
  const ids = new Set((await project.survey()).runs.map(({ id }) => id));
  const { id, rows } = importRuns(project.stores.own, bytes, {
    name: basename(path),
    workflow: config.file ?? undefined,
    machine: options.machine,
    taken: (each) => ids.has(each),
  });
  await project.stores.close();
  return options.json ? writeJson({ run: id, id, rows }) : write(line(`Imported ${plural(rows, "row")} as run ${id}`));
}
