import { basename } from "node:path";
import { plural } from "../../../shared/values/preview.ts";
import { findProject } from "../../project/find.ts";
import { Project } from "../../project/project.ts";
import { readImport } from "../../project/read-import.ts";
import { importRuns } from "../../sources/own/import/import.ts";
import { projectOfFile } from "../project-of-file.ts";
import { type CommonOptions, Session } from "../session.ts";
import { line, write, writeJson } from "../terminal.ts";

export async function importCommand(path: string, options: CommonOptions & { workflow?: string }): Promise<void> {
  const bytes = readImport(path);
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
