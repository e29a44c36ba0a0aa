import { readFileSync, statSync } from "node:fs";
import { basename } from "node:path";
import { FoldbackError, messageOf } from "../../../shared/values/error.ts";
import { LIMITS } from "../../../shared/values/limits.ts";
import { plural } from "../../../shared/values/preview.ts";
import { findProject } from "../../project/find.ts";
import { Project } from "../../project/project.ts";
import { importRuns } from "../../sources/own/import/import.ts";
import { projectOfFile } from "../project-of-file.ts";
import { type CommonOptions, Session } from "../session.ts";
import { line, write, writeJson } from "../terminal.ts";

function bytesOf(path: string): Buffer {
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
  // This fails where the file won't load, or lacks the machine.
  if (config.file !== null) {
    await new Session(config).queries.charts({ of: { file: config.file }, machine: options.machine });
  }
  const project = new Project(config);
  const { runs } = await project.listRuns();
  const ids = new Set(runs.map(({ id }) => id));
  const { id, rows } = importRuns(project.runSources.own, bytes, {
    name: basename(path),
    workflow: config.file ?? undefined,
    machine: options.machine,
    taken: (each) => ids.has(each),
  });
  await project.runSources.close();
  if (options.json) await writeJson({ run: id, id, rows });
  else await write(line(`Imported ${plural(rows, "row")} as run ${id}`));
}
