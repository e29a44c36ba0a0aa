import type { Summary } from "../../../shared/queries/views/summary.ts";
import type { Branch } from "../../../shared/runs/lineage.ts";
import type { Run } from "../../../shared/runs/run.ts";
import { plural } from "../../../shared/values/preview.ts";
import { statusOf, workflowName } from "../../controls/run-status.tsx";

export type ListItem = { heading: string } | Branch;

/** A word of the filter, such as `publish`, `status:failed` or `state:"in review"`. */
const WORD = /(?:\w+:)?"[^"]*"?|\S+/g;
const FIELD_AND_TEXT = /^(?:(state|status|workflow):)?(.*)$/;

/** Every word must fit. Plain text may be in any of the fields, or in the run's name. */
function passes(run: Run, summary: Summary | undefined, query: string): boolean {
  const states = summary?.machines.flatMap((machine) => machine.names) ?? [];
  const status = `${run.status} ${statusOf(run).text} ${summary?.attention ?? ""}`;
  const everything = [run.id, run.label, status, workflowName(run), run.origin, ...states].join(" ");
  const words = query.toLowerCase().match(WORD) ?? [];
  return words.every((word) => {
    const [, field, text] = word.replaceAll('"', "").match(FIELD_AND_TEXT) as string[];
    if (field === "state") return states.some((name) => text === "" || `.${name.toLowerCase()}`.endsWith(`.${text}`));
    const searched = { status, workflow: run.workflow ?? "" }[field] ?? everything;
    return searched.toLowerCase().includes(text);
  });
}

/** Families of runs, under headings: first those that need attention, then each workflow's. */
export function arrange(branches: Branch[], summaries: Map<string, Summary>, query: string): ListItem[] {
  const families: Branch[][] = [];
  for (const branch of branches) {
    if (branch.depth === 0) families.push([]);
    const isListed = query === "" || passes(branch.run, summaries.get(branch.run.id), query);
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
