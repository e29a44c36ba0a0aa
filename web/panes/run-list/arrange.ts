import { passesFilter } from "../../../shared/queries/views/run-filter.ts";
import type { Summary } from "../../../shared/queries/views/summary.ts";
import { type Branch, workflowName } from "../../../shared/runs/lineage.ts";
import type { Run } from "../../../shared/runs/run.ts";
import { remembered } from "../../../shared/values/groups.ts";

interface ListHeading {
  name: string;
  count: number;
  /** More runs may yet come under it. */
  isCounting: boolean;
}

export type ListItem = ListHeading | Branch;

interface RunGroup {
  name: string;
  branches: Branch[];
}

/**
 * Runs under headings: those that need attention, those that wait for a person, then each workflow's. A branch stays
 * under its parent unless it has a reason of its own to be elsewhere.
 */
export function arrange(
  branches: Branch[],
  summaries: Map<string, Summary>,
  query: string,
  isCounting: boolean,
): ListItem[] {
  const urgent: RunGroup = { name: "Needs attention", branches: [] };
  const forPerson: RunGroup = { name: "Waiting for you", branches: [] };
  const byWorkflow = new Map<string, RunGroup>();

  function ownGroupOf(run: Run): RunGroup | undefined {
    // A what-if that ends badly is an answer, not a fault.
    if (run.origin === "what-if") return undefined;
    // Recordings stay together in their order, as each is one more try of the same program.
    if (run.hasStates) return undefined;
    const summary = summaries.get(run.id);
    if (summary ? summary.attention : run.status === "failed" || run.awaitsResume) return urgent;
    return summary?.waitsForPerson ? forPerson : undefined;
  }

  /** By depth, where the present run's ancestors went. */
  const ancestors: { group: RunGroup; depth: number }[] = [];
  for (const { run, depth } of branches) {
    const parent = depth > 0 ? ancestors[depth - 1] : undefined;
    const name = workflowName(run);
    const group = ownGroupOf(run) ?? parent?.group ?? remembered(byWorkflow, name, () => ({ name, branches: [] }));
    ancestors[depth] = { group, depth: parent?.group === group ? parent.depth + 1 : 0 };
    if (query === "") group.branches.push({ run, depth: ancestors[depth].depth });
    else if (passesFilter(run, summaries.get(run.id), query)) group.branches.push({ run, depth: 0 });
  }
  // After an edit every run still has its last summary, and an empty heading would only come and go.
  const awaitsFirstCount = isCounting && branches.some(({ run }) => !summaries.has(run.id));
  return [urgent, forPerson, ...byWorkflow.values()].flatMap((group): ListItem[] => {
    const { name, branches: listed } = group;
    const isShown = listed.length > 0 || (group === urgent && awaitsFirstCount);
    const mayGrow = isCounting && (group === urgent || group === forPerson);
    return isShown ? [{ name, count: listed.length, isCounting: mayGrow }, ...listed] : [];
  });
}
