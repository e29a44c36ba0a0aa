import { passesFilter } from "../../../shared/queries/views/run-filter.ts";
import type { Summary } from "../../../shared/queries/views/summary.ts";
import { type Branch, workflowName } from "../../../shared/runs/lineage.ts";
import { plural } from "../../../shared/values/preview.ts";

export type ListItem = { heading: string } | Branch;

/** Families of runs, under headings: first those that need attention, then each workflow's. */
export function arrange(branches: Branch[], summaries: Map<string, Summary>, query: string): ListItem[] {
  const families: Branch[][] = [];
  for (const branch of branches) {
    if (branch.depth === 0) families.push([]);
    const isListed = query === "" || passesFilter(branch.run, summaries.get(branch.run.id), query);
    if (isListed) families[families.length - 1].push(branch);
  }
  const urgent: Branch[] = [];
  const byWorkflow = new Map<string, Branch[]>();
  for (const family of families.filter(({ length }) => length > 0)) {
    // A what-if that ends badly is an answer, not a fault.
    const needsAttention = family.some(
      ({ run }) => run.origin !== "what-if" && (summaries.get(run.id)?.attention ?? run.status === "failed"),
    );
    const name = workflowName(family[0].run);
    const group = needsAttention ? urgent : (byWorkflow.get(name) ?? []);
    if (!needsAttention) byWorkflow.set(name, group);
    for (const branch of family) group.push(query === "" ? branch : { ...branch, depth: 0 });
  }
  const groups: [string, Branch[]][] = [["Needs attention", urgent], ...byWorkflow];
  return groups.flatMap(([name, group]): ListItem[] =>
    group.length > 0 ? [{ heading: `${name} · ${plural(group.length, "run")}` }, ...group] : [],
  );
}
