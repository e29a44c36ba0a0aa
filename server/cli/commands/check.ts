import type { Run } from "../../../shared/runs/run.ts";
import { Session } from "../session.ts";
import type { CheckedRuns } from "./check-files.ts";
import { reportChecks, unmistakableNames } from "./check-report.ts";
import { type CheckOptions, findRun, targetsOf } from "./check-targets.ts";

async function checkRuns(names: string[], options: CheckOptions): Promise<CheckedRuns> {
  const session = Session.open(options);
  const runs: Run[] = names.length === 0 ? await session.runs() : [];
  for (const name of names) runs.push(await findRun(session, name));
  const ids = runs.map(({ id }) => id);
  const { against } = options;
  const { json } = await (against === undefined
    ? session.queries.check({ runs: ids })
    : session.queries.checkAgainst({ runs: ids, against }));
  return { results: json.runs, names: unmistakableNames(runs) };
}

export async function check(names: string[], options: CheckOptions): Promise<void> {
  const { files, runs } = await targetsOf(names, options);
  const needsStore = runs.length > 0 || files.length === 0;
  const stored = needsStore ? await checkRuns(runs, options) : { results: [], names: [] };
  if (files.length === 0) return reportChecks(stored.results, stored.names, options);
  return (await import("./check-files.ts")).reportFiles(files, stored, options);
}
