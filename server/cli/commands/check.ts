import { runName } from "../../../shared/rows/lineage.ts";
import type { Run } from "../../../shared/rows/run.ts";
import { inBatches } from "../batches.ts";
import { type CommonOptions, Session } from "../session.ts";
import { line, paint, table, write, writeJson } from "../terminal.ts";

const COLOURS = { matches: "green", differs: "red", unchecked: "dim" } as const;

export async function check(names: string[], options: CommonOptions): Promise<void> {
  const session = await Session.open(options);
  const runs: Run[] = names.length === 0 ? await session.runs() : [];
  for (const name of names) runs.push(await session.find(name));
  const results = await inBatches(
    runs.map(({ id }) => id),
    "runs checked",
    (ids) => session.inspector.checkAll(ids),
  );
  if (results.some(({ verdict }) => verdict === "differs")) process.exitCode = 1;
  if (options.json) return writeJson({ runs: results });
  const rows = results.map(({ verdict, message }, index) => [
    paint(COLOURS[verdict], verdict),
    runName(runs[index]),
    message,
  ]);
  const count = (wanted: string): number => results.filter(({ verdict }) => verdict === wanted).length;
  return write(
    table(rows) +
      line() +
      line(`${count("matches")} match, ${count("differs")} differ, ${count("unchecked")} unchecked`),
  );
}
