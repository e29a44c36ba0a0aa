import { addToGroup } from "../values/groups.ts";
import type { Origin, Run } from "./run.ts";

export interface Branch {
  run: Run;
  /** How many of its ancestors stand above it. */
  depth: number;
}

export function runName({ label, id }: Pick<Run, "label" | "id">): string {
  return label ?? id;
}

/** A recording goes by its root machine. */
export function workflowName({ workflow, machine, hasStates }: Run): string {
  if (hasStates && machine !== null) return machine;
  return workflow?.replace(/^.*\//, "").replace(/(?<=.)\..*$/, "") ?? "no workflow";
}

/** A fork copies its parent's status, which says nothing until it is resumed. */
export function statusText({ status, awaitsResume }: Run): string {
  return awaitsResume ? "not resumed" : status;
}

/** The runs in tree order: each followed by its branches, oldest first. Those without a parent here keep their order. */
export function lineage(runs: Run[]): Branch[] {
  const ids = new Set(runs.map(({ id }) => id));
  const children = new Map<string, Run[]>();
  for (const run of runs) {
    const parent = run.parent?.runId;
    if (parent !== undefined && ids.has(parent)) addToGroup(children, parent, run);
  }
  const ordered: Branch[] = [];
  const placed = new Set<Run>();
  const roots = runs.filter(({ parent }) => !parent || !ids.has(parent.runId));
  // The second round only finds runs whose parents form a ring.
  for (const root of [...roots, ...runs]) {
    const stack = [{ run: root, depth: 0 }];
    for (let branch = stack.pop(); branch && !placed.has(branch.run); branch = stack.pop()) {
      placed.add(branch.run);
      ordered.push(branch);
      const newestFirst = children.get(branch.run.id)?.toSorted((a, b) => b.createdAt - a.createdAt) ?? [];
      for (const run of newestFirst) {
        if (!placed.has(run)) stack.push({ run, depth: branch.depth + 1 });
      }
    }
  }
  return ordered;
}

/** A simulation, or a branch of one. `find` gives a run by its id. */
export function isSimulated(run: Run | undefined, find: (id: string) => Run | undefined): boolean {
  const seen = new Set<string>();
  for (let each = run; each && !seen.has(each.id); each = each.parent ? find(each.parent.runId) : undefined) {
    if (each.origin === "simulation") return true;
    seen.add(each.id);
  }
  return false;
}

const ORIGIN_NAMES: Partial<Record<Origin, string>> = { run: "", continuation: "continued as new", import: "imported" };

/** How the run came from its parent, such as "fork at frame 6". Empty for one that has none. */
export function describeOrigin({ origin, parent }: Run): string {
  const name = ORIGIN_NAMES[origin] ?? origin;
  if (!parent || origin === "continuation") return name;
  if (parent.frameNo !== null) return `${name} at frame ${parent.frameNo}`;
  if (parent.seq === null) return name || "child";
  return parent.seq < 0 ? `${name} from the start` : `${name} after row ${parent.seq}`;
}

const RUNS_LINTED = 30;
const LONGEST_RUN_LINTED = 2000;

/** The lint learns what is mounted from a workflow's latest real runs. */
export function runsToLintWith(runs: Run[], file: string): string[] {
  const real = runs.filter((run) => run.workflow === file && run.hasFrames && run.rows <= LONGEST_RUN_LINTED);
  return real
    .sort((a, b) => b.createdAt - a.createdAt)
    .slice(0, RUNS_LINTED)
    .map(({ id }) => id);
}
