import type { Attempt, Frame, RunHistory } from "../runs/run.ts";
import { addToGroup } from "../values/groups.ts";
import type { Period } from "../values/periods.ts";

/** The times during which a task had a row that a retry has since replaced or removed. */
function timesOfReplacedRows(attempts: Attempt[]): Period[] {
  const byTask = new Map<string, Attempt[]>();
  for (const attempt of attempts) addToGroup(byTask, `${attempt.iteration} ${attempt.nodeId}`, attempt);
  return [...byTask.values()].flatMap((ofTask) => {
    const first = ofTask.find(({ state }) => state === "finished");
    const last = ofTask.at(-1);
    if (!first || !last || first === last) return [];
    const to = last.state === "finished" ? last.finishedAt : null;
    return [{ from: first.finishedAt ?? first.startedAt, to: to ?? Number.POSITIVE_INFINITY }];
  });
}

/** The frames whose snapshots hold the rows as they are today. The first with a row's seq as its horizon is that row's. */
export function framesOfTodaysRows({ frames, attempts }: RunHistory): Frame[] {
  const replaced = timesOfReplacedRows(attempts);
  return frames.filter(({ at }) => !replaced.some(({ from, to }) => from <= at && at < to));
}
