import type { CheckResult } from "../../../shared/analysis/check/check-result.ts";
import { runName } from "../../../shared/runs/lineage.ts";
import type { Run } from "../../../shared/runs/run.ts";
import { addToGroup } from "../../../shared/values/groups.ts";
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

/** Prints the results under their `names`, or as JSON with any fields that they add. Where one differs, the exit code is 1. */
export function reportChecks(results: CheckResult[], names: string[], options: { json?: boolean }): Promise<void> {
  const count = (wanted: CheckResult["verdict"]): number => results.filter(({ verdict }) => verdict === wanted).length;
  if (count("differs") > 0) process.exitCode = 1;
  if (options.json) return writeJson({ runs: results });
  const rows = results.map(({ verdict, message }, index) => [paint(COLOURS[verdict], verdict), names[index], message]);
  const totals = `${count("matches")} match, ${count("differs")} differ, ${count("unchecked")} unchecked`;
  return write(table(rows) + line() + line(totals));
}
