import type { CheckResult } from "../../../shared/analysis/check/check-result.ts";
import { listSecretPaths } from "../../../shared/queries/export/secret-paths.ts";
import { plural } from "../../../shared/values/preview.ts";
import { checkFiles, type FileCheck } from "../../project/saved-runs/check-files.ts";
import { line, type Piece, paint, progress, table, warn, write, writeJson } from "../terminal.ts";
import { reportChecks } from "./check-report.ts";
import type { CheckOptions } from "./check-targets.ts";

/** The results of stored runs, and what to call each. */
export interface CheckedRuns {
  results: CheckResult[];
  names: string[];
}

function updateRow({ file, verdict, message, updated }: FileCheck): Piece[] {
  if (updated)
    return [paint("yellow", "updated"), file, `Rewrote ${plural(updated.lines, "line")}. Before: ${message}`];
  return verdict === "matches" ? [paint("green", "matches"), file, message] : [paint("red", "refused"), file, message];
}

function reportUpdates(results: FileCheck[], options: CheckOptions): Promise<void> {
  const updated = results.filter((result) => result.updated);
  const refused = results.filter((result) => !result.updated && result.verdict !== "matches");
  if (refused.some(({ verdict }) => verdict === "differs")) process.exitCode = 1;
  for (const { file, updated: { secrets = [] } = {} } of updated) {
    if (secrets.length > 0)
      warn([`${file} now has states that look secret:`, ...listSecretPaths(secrets)].join("\n  "));
  }
  if (options.json) return writeJson({ runs: results });
  const totals = `${updated.length} updated, ${results.length - updated.length - refused.length} match, ${refused.length} refused`;
  return write(table(results.map(updateRow)) + line() + line(totals));
}

/** A file that could not be checked fails the command too, with the exit code 2 unless another differs. */
export async function reportFiles(files: string[], stored: CheckedRuns, options: CheckOptions): Promise<void> {
  const results = await checkFiles(files, { ...options, onProgress: progress });
  const unchecked = results.filter(({ verdict, updated }) => verdict === "unchecked" && !updated);
  if (unchecked.length > 0) process.exitCode = 2;
  const names = results.map(({ file, line }) => (line === undefined ? file : `${file}:${line}`));
  if (options.update) await reportUpdates(results, options);
  else await reportChecks([...stored.results, ...results], [...stored.names, ...names], options);
  for (const { file, message } of unchecked) warn(`foldback: ${message.includes(file) ? "" : `${file}: `}${message}`);
  if (!options.json && results.some(({ canUpdate }) => canUpdate) && !options.update) {
    await write(line("To accept today's states, run it again with --update."));
  }
}
