import type { EventSource } from "../../../fold/sources.ts";
import type { LintFinding } from "../../../lint/finding.ts";
import { warning } from "../../../lint/report.ts";
import type { Chart } from "../../../machine/chart.ts";
import type { MountedTask } from "../../../replay/render.ts";
import { sourceFaults } from "./source.ts";
import { mismatchedTaskId, repeatedTaskId } from "./visited-task-id.ts";

/** What renders of a workflow showed about one of its machines. */
export interface MountFacts {
  sources: {
    kind: EventSource["kind"];
    /** The physical name. Null where the target names no table of the workflow. */
    table: string | null;
    /** As written, for messages. */
    target: string;
    nodeId?: string;
    scope?: string;
  }[];
  /** The workflow's schema keys. */
  tables: string[];
  /** Every task seen mounted, in runs or with the machine put in each state. */
  tasks: Pick<MountedTask, "id" | "kind" | "table" | "tagged" | "loops">[];
  /** A composite component mounted ids that we can't know, or some state couldn't be rendered. */
  opaque: boolean;
  /** In order within each run. */
  visits: {
    state: string;
    /** `meta.smithersTaskId` on this visit. */
    taskId: string;
    run: string | null;
    seq: number | null;
    /** The ids mounted then, if known. */
    rendered: string[] | null;
  }[];
}

/** The warnings that need a render. */
export function lintMount(machineId: string, chart: Chart, facts: MountFacts): LintFinding[] {
  const visitsOf = new Map(chart.states.map(({ id }) => [id, [] as MountFacts["visits"]]));
  for (const visit of facts.visits) visitsOf.get(visit.state)?.push(visit);
  const rules = facts.opaque ? [repeatedTaskId] : [repeatedTaskId, mismatchedTaskId];
  return [
    ...chart.states.flatMap((state) => rules.flatMap((rule) => rule(machineId, state, visitsOf.get(state.id) ?? []))),
    ...facts.sources.flatMap((source, index) =>
      sourceFaults(source, facts).map((fault) =>
        warning(machineId, chart.states[0], { ...fault, place: ["events", index] }),
      ),
    ),
  ];
}
