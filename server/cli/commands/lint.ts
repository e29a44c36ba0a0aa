import { existsSync, statSync } from "node:fs";
import { join, relative } from "node:path";
import { FoldbackError, messageOf } from "../../../shared/error.ts";
import type { LocatedFinding } from "../../../shared/lint/finding.ts";
import { refuseUnknownMachine } from "../../../shared/replay/unknown-machine.ts";
import { runsToLintWith } from "../../../shared/rows/lineage.ts";
import { plural } from "../../../shared/values/preview.ts";
import { findProject, type ProjectConfig } from "../../project/find.ts";
import { type CommonOptions, noStore, Session } from "../session.ts";
import { line, paint, warn, write, writeJson } from "../terminal.ts";

/** A relative path is the working directory's, or else the named project's. */
export function projectOfFile(path: string, options: CommonOptions): ProjectConfig & { file: string } {
  const within = options.project !== undefined && !existsSync(path) ? join(options.project, path) : path;
  const config = findProject(existsSync(within) ? within : path, options);
  if (config.file !== null) return { ...config, file: config.file };
  const kind = statSync(within).isDirectory()
    ? "a folder. For a whole project, use --project"
    : "not a .ts, .tsx, .js or .json file";
  throw new FoldbackError("NOT_A_MACHINE_FILE", `${path} is ${kind}.`);
}

function print({ severity, code, message, instead, line: number, excerpt }: LocatedFinding, path: string): string {
  const width = String(excerpt.firstLine + excerpt.lines.length).length;
  const lines = excerpt.lines.map((text, index) => {
    const at = excerpt.firstLine + index;
    const shown = `${at === number ? ">" : " "} ${String(at).padStart(width)} | ${text.replaceAll("\t", "  ")}`;
    return line(paint(at === number ? undefined : "dim", shown));
  });
  const head = line(
    paint("bold", `${path}:${number}: `),
    paint(severity === "error" ? "red" : "yellow", `${severity} ${code}`),
    `: ${message}`,
  );
  return head + lines.join("") + line(`  Instead: ${instead}`) + line();
}

export async function lint(paths: string[], options: CommonOptions): Promise<void> {
  const configs =
    paths.length > 0 ? paths.map((path) => projectOfFile(path, options)) : [findProject(undefined, options)];
  const sessions = new Map<string, Session>();
  // A machine that several workflows import has its findings once.
  const distinct = new Map<string, { finding: LocatedFinding; path: string }>();
  const failures: string[] = [];
  const machines: string[] = [];
  for (const config of configs) {
    const session = sessions.get(config.root) ?? (await Session.open(options, config));
    sessions.set(config.root, session);
    const { runs } = await session.project.survey();
    const files = config.file === null ? session.project.files(runs) : [config.file];
    if (files.length === 0) throw noStore(session.project, false);
    for (const file of files) void session.inspector.prepare(file);
    for (const file of files) {
      try {
        const report = await session.inspector.file(file, runsToLintWith(runs, file));
        if (report.machines.length === 0 && config.file !== null) warn(`foldback: ${file} has no machine to lint.`);
        for (const { id, findings } of report.machines) {
          machines.push(id);
          if ((options.machine ?? id) !== id) continue;
          for (const finding of findings) {
            const path = relative(".", join(config.root, finding.file));
            distinct.set(JSON.stringify([path, finding.line, finding.state, finding.place, finding.message]), {
              finding,
              path,
            });
          }
        }
      } catch (error) {
        failures.push(messageOf(error));
      }
    }
  }
  refuseUnknownMachine(machines, options.machine);
  const found = [...distinct.values()];
  const errors = found.filter(({ finding }) => finding.severity === "error").length;
  if (errors > 0) process.exitCode = 1;
  if (options.json) {
    await writeJson({ findings: found.map(({ finding }) => ({ ...finding, place: undefined, excerpt: undefined })) });
  } else if (machines.length > 0 || failures.length === 0) {
    const total = `${plural(errors, "error")} and ${plural(found.length - errors, "warning")} in ${plural(options.machine ? 1 : new Set(machines).size, "machine")}`;
    await write(found.map(({ finding, path }) => print(finding, path)).join("") + line(total));
  }
  if (failures.length > 0) throw new FoldbackError("LINT_INCOMPLETE", failures.join("\nfoldback: "));
}
