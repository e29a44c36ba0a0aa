import type { CheckResult } from "../../../shared/analysis/check/check.ts";
import { runName } from "../../../shared/runs/lineage.ts";
import type { Run } from "../../../shared/runs/run.ts";
import { addToGroup } from "../../../shared/values/groups.ts";
import { type CommonOptions, Session } from "../session.ts";
import { line, paint, table, write, writeJson } from "../terminal.ts";

const COLOURS = { matches: "green", differs: "red", unchecked: "dim" } as const;

/** Recordings of one page or test file share a label. */
function unmistakableName(run: Run, labelled: Map<string, Run[]>): string {
  const name = runName(run);
  return (labelled.get(name) as Run[]).length > 1 ? `${name} (${run.id})` : name;
}

export async function check(names: string[], options: CommonOptions): Promise<void> {
  const session = Session.open(options);
  const runs: Run[] = names.length === 0 ? await session.runs() : [];
  for (const name of names) runs.push(await session.find(name));
  const { json } = await session.queries.check({ runs: runs.map(({ id }) => id) });
  const count = (wanted: CheckResult["verdict"]): number =>
    json.runs.filter(({ verdict }) => verdict === wanted).length;
  if (count("differs") > 0) process.exitCode = 1;
  if (options.json) return writeJson(json);
  const byName = new Map<string, Run[]>();
  for (const run of runs) addToGroup(byName, runName(run), run);
  const rows = json.runs.map(({ verdict, message }, index) => [
    paint(COLOURS[verdict], verdict),
    unmistakableName(runs[index], byName),
    message,
  ]);
  const totals = `${count("matches")} match, ${count("differs")} differ, ${count("unchecked")} unchecked`;
  return write(table(rows) + line() + line(totals));
}
