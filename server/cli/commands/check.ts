import type { Run } from "../../../shared/runs/run.ts";
import { type CommonOptions, Session } from "../session.ts";
import { reportChecks, unmistakableNames } from "./check-report.ts";

export async function check(names: string[], options: CommonOptions): Promise<void> {
  const session = Session.open(options);
  const runs: Run[] = names.length === 0 ? await session.runs() : [];
  for (const name of names) runs.push(await session.find(name));
  const { json } = await session.queries.check({ runs: runs.map(({ id }) => id) });
  return reportChecks(json.runs, unmistakableNames(runs), options);
}
