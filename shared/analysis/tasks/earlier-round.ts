import { bareId } from "../../runs/node-id.ts";
import { type Task, taskName } from "../../runs/task.ts";
import { roundsOf } from "./task-tree.ts";

/** Such as "round 2", or "round 1.2" in nested loops. Empty outside a loop. */
export function roundText(task: Task): string {
  const rounds = roundsOf(task).map((round) => round + 1);
  return rounds.length > 0 ? `round ${rounds.join(".")}` : "";
}

const withoutLastNumber = (id: string): string => id.replace(/\d+(?=\D*$)/, "#");

/**
 * The same task in the round before. A machine makes its rounds with ids such as `draft-0` and `draft-1`, so outside a
 * loop it is the last task whose id differs only in its number, and that had ended before this one began.
 */
export function earlierRound(tasks: Task[], task: Task): Task | undefined {
  const name = taskName(task);
  const place = tasks.findIndex((each) => taskName(each) === name);
  const before = tasks.slice(0, place).filter(({ attempts }) => attempts.length > 0);
  if (roundText(task) !== "") return before.findLast(({ id }) => bareId(id) === bareId(task.id));
  const startedAt = task.attempts[0]?.startedAt ?? Number.POSITIVE_INFINITY;
  return before.findLast(
    ({ id, attempts }) =>
      withoutLastNumber(id) === withoutLastNumber(task.id) && attempts.every(({ until }) => until <= startedAt),
  );
}
