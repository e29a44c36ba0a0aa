import { join, relative } from "node:path";
import type { LocatedFinding } from "../../../shared/lint/finding.ts";
import type { Queries } from "../../../shared/queries/catalogue.ts";
import { FoldbackError, hasCode } from "../../../shared/values/error.ts";
import { addToGroup } from "../../../shared/values/groups.ts";
import { plural } from "../../../shared/values/preview.ts";
import { findProject, type ProjectConfig } from "../../project/find.ts";
import { projectOfFile } from "../project-of-file.ts";
import { type CommonOptions, Session } from "../session.ts";
import { line, paint, warn, write, writeJson } from "../terminal.ts";

interface LintOptions extends CommonOptions {
  durable?: boolean;
}

type ProjectLint = Awaited<ReturnType<Queries["lint"]>> & { root: string };

function excerptLines({ line: marked, excerpt }: LocatedFinding): string[] {
  const width = String(excerpt.firstLine + excerpt.lines.length).length;
  return excerpt.lines.map((text, index) => {
    const number = excerpt.firstLine + index;
    const numbered = `${String(number).padStart(width)} | ${text.replaceAll("\t", "  ")}`;
    return number === marked ? line(`> ${numbered}`) : line(paint("dim", `  ${numbered}`));
  });
}

function findingText(finding: LocatedFinding, root: string): string {
  const { severity, code, message, instead } = finding;
  const where = paint("bold", `${relative(".", join(root, finding.file))}:${finding.line}: `);
  const what = paint(severity === "error" ? "red" : "yellow", `${severity} ${code}`);
  return line(where, what, `: ${message}`) + excerptLines(finding).join("") + line(`  Instead: ${instead}`) + line();
}

async function lintWholeProject(options: LintOptions): Promise<ProjectLint> {
  const config = findProject(undefined, options);
  const { queries } = new Session(config);
  const { Project } = await import("../../project/project.ts");
  const project = new Project(config);
  const files = project.files((await project.listRuns()).runs);
  if (files.length === 0) throw project.nothingToOpen();
  return { ...(await queries.lint({ files, machine: options.machine, durable: options.durable })), root: config.root };
}

/**
 * The files may lie in several projects, of which only one need have the machine that was asked for. A file without
 * any machine is a failure, as it was named to be checked.
 */
async function lintFiles(paths: string[], options: LintOptions): Promise<ProjectLint[]> {
  const byRoot = new Map<string, (ProjectConfig & { file: string })[]>();
  for (const config of paths.map((path) => projectOfFile(path, options))) addToGroup(byRoot, config.root, config);
  const results: ProjectLint[] = [];
  let unknownMachine: unknown;
  for (const [root, configs] of byRoot) {
    const files = configs.map(({ file }) => file);
    try {
      results.push({
        ...(await new Session(configs[0]).queries.lint({ files, machine: options.machine, durable: options.durable })),
        root,
      });
    } catch (error) {
      if (!hasCode(error, "MACHINE_NOT_FOUND")) throw error;
      unknownMachine = error;
    }
  }
  if (results.length === 0) throw unknownMachine;
  return results.map((result) => {
    const empty = result.withoutMachine.map((file) => `Found no machine to lint in ${file}.`);
    return { ...result, failures: [...result.failures, ...empty] };
  });
}

export async function lint(paths: string[], options: LintOptions): Promise<void> {
  const results = paths.length > 0 ? await lintFiles(paths, options) : [await lintWholeProject(options)];
  const findings = results.flatMap((result) => result.findings);
  const machines = new Set(results.flatMap((result) => result.machines));
  const failures = results.flatMap((result) => result.failures);
  const errors = findings.filter(({ severity }) => severity === "error").length;
  if (errors > 0) process.exitCode = 1;
  for (const note of results.flatMap(({ notes }) => notes)) warn(`foldback: ${note}`);
  if (options.json) {
    await writeJson({ findings: results.flatMap(({ json }) => json.findings) });
  } else if (machines.size > 0 || failures.length === 0) {
    const texts = results.flatMap((result) => result.findings.map((finding) => findingText(finding, result.root)));
    const counts = `${plural(errors, "error")} and ${plural(findings.length - errors, "warning")}`;
    await write(texts.join("") + line(`${counts} in ${plural(machines.size, "machine")}`));
  }
  if (failures.length > 0) throw new FoldbackError("LINT_INCOMPLETE", failures.join("\nfoldback: "));
}
