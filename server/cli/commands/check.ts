import type { Run } from "../../../shared/runs/run.ts";
import { type CommonOptions, Session } from "../session.ts";
import { reportChecks, unmistakableNames } from "./check-report.ts";

export async function check(names: string[], options: CommonOptions & { against?: string }): Promise<void> {
  const session = Session.open(options);
  const runs: Run[] = names.length === 0 ? await session.runs() : [];
  for (const name of names) runs.push(await session.find(name));
  const ids = runs.map(({ id }) => id);
  const { against } = options;
  const { json } = await (against === undefined
    ? session.queries.check({ runs: ids })
    : session.queries.checkAgainst({ runs: ids, against }));
  return reportChecks(json.runs, unmistakableNames(runs), options);
}
