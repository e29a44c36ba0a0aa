import type { LintFinding } from "../../../lint/finding.ts";
import { aboutTaskId, warning } from "../../../lint/report.ts";
import { REPEATS } from "../../../lint/rules/unchanging-task-id.ts";
import type { ChartState } from "../../../machine/chart.ts";
import { bareId } from "../../../runs/node-id.ts";
import { listOf, textOf } from "../../../values/sentence.ts";
import type { MountFacts } from "./mount-lint.ts";

type Visit = MountFacts["visits"][number];

/** A constant that repeats is already an error of the machine's own. */
export function repeatedTaskId(machineId: string, state: ChartState, visits: Visit[]): LintFinding[] {
  if (!state.taskId?.derived) return [];
  const seen = new Set<string>();
  for (const { run, taskId, seq } of visits) {
    const key = JSON.stringify([run, taskId]);
    if (run !== null && seen.has(key)) {
      const when = seq === null ? "" : ` at row ${seq}`;
      const says = `was re-entered${when} of run ${run} with the same task id, "${taskId}". A finished task never runs again.`;
      return [warning(machineId, state, { ...REPEATS, ...aboutTaskId(state, says) })];
    }
    seen.add(key);
  }
  return [];
}

/** A visit that rendered nothing proves nothing: its task may be waiting for `deps`. */
export function mismatchedTaskId(machineId: string, state: ChartState, visits: Visit[]): LintFinding[] {
  const isMounted = ({ taskId, rendered }: Visit): boolean =>
    rendered?.some((id) => id === taskId || bareId(id) === taskId) === true;
  const matched = new Set(visits.filter(isMounted).map(({ taskId }) => taskId));
  const visit = visits.find(({ taskId, rendered }) => rendered?.length && !matched.has(taskId));
  if (!visit?.rendered) return [];
  const rendered = textOf(
    listOf(
      visit.rendered.map((id) => `"${id}"`),
      null,
    ),
  );
  return [
    warning(machineId, state, {
      code: "TASK_ID_MISMATCH",
      ...aboutTaskId(state, `declares the task id "${visit.taskId}", but the workflow renders ${rendered} there.`),
      instead: "make the task's id and meta.smithersTaskId with one function.",
    }),
  ];
}
