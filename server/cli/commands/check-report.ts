import { type CheckResult, checkNotes } from "../../../shared/analysis/check/check-result.ts";
import { runName } from "../../../shared/runs/lineage.ts";
import type { Run } from "../../../shared/runs/run.ts";
import { addToGroup } from "../../../shared/values/groups.ts";
import { plural } from "../../../shared/values/preview.ts";
import { line, paint, table, write, writeJson } from "../terminal.ts";

const COLOURS = { matches: "green", differs: "red", unchecked: "dim" } as const;

/** What to call each run. Recordings of one page or test file share a label, and so get their ids too. */
export function unmistakableNames(runs: Run[]): string[] {
  const byName = new Map<string, Run[]>();
  for (const run of runs) addToGroup(byName, runName(run), run);
  return runs.map((run) => {
    const name = runName(run);
    return (byName.get(name) as Run[]).length > 1 ? `${name} (${run.id})` : name;
  });
}

function sayTotals(results: CheckResult[]): string {
  const count = (wanted: CheckResult["verdict"]): number => results.filter(({ verdict }) => verdict === wanted).length;
  const reworded = results.filter(({ prompts }) => prompts.length > 0).length;
  const resumable = results.filter((result) => result.resumable === true).length;
  const refused = results.filter((result) => result.resumable === false).length;
  const totals = [
    `${count("matches")} match, ${count("differs")} differ, ${count("unchecked")} unchecked`,
    reworded > 0 && `prompts change in ${plural(reworded, "run")}`,
    resumable + refused > 0 && `${resumable} of ${plural(resumable + refused, "unfinished run")} would resume`,
  ];
  return totals.filter((part) => part !== false).join("; ");
}

/** Prints the results under their `names`, or as JSON with any fields that they add. Where one differs, the exit code is 1. */
export function reportChecks(results: CheckResult[], names: string[], options: { json?: boolean }): Promise<void> {
  if (results.some(({ verdict }) => verdict === "differs")) process.exitCode = 1;
  if (options.json) return writeJson({ runs: results });
  const rows = results.flatMap((result, index) => [
    [paint(COLOURS[result.verdict], result.verdict), names[index], result.message],
    ...checkNotes(result).map((note) => ["", "", note]),
  ]);
  return write(table(rows) + line() + line(sayTotals(results)));
}
