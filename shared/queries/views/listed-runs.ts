import type { Branch } from "../../runs/lineage.ts";
import type { Run } from "../../runs/run.ts";
import { NO_TOKENS, type Usage } from "../../runs/task.ts";
import type { MachineSummary, Summary } from "./summary.ts";

export interface ListedRun extends Branch {
  /** Undefined for a long run that was not folded. */
  machines: Pick<MachineSummary, "id" | "value" | "status" | "state" | "uncertain">[] | undefined;
  attention: Summary["attention"];
  /** Undefined for a run that has made no attempt. */
  usage: Usage | undefined;
}

function parentJson({ parent }: Run): object | null {
  if (!parent) return null;
  const { runId, frameNo, seq } = parent;
  return frameNo === null ? { runId, frameNo, seq } : { runId, frameNo };
}

function runJson({ run, machines, attention, usage: used = { ms: 0, tokens: NO_TOKENS } }: ListedRun): object {
  const { id, label, workflow, status, rows, origin } = run;
  const states = (machines ?? []).map((each) => [
    each.id,
    { value: each.value, status: each.status, uncertain: each.uncertain },
  ]);
  return {
    id,
    label,
    workflow,
    status,
    rows,
    origin,
    parent: parentJson(run),
    machines: Object.fromEntries(states),
    attention,
    folded: machines ? undefined : false,
    ...used,
  };
}

/** What `foldback runs --json` prints. It is made where it is needed, as a long list is slow to pass between threads. */
export function runsJson(listed: ListedRun[], unfolded: string[]): { runs: object[]; unfolded?: string[] } {
  return { runs: listed.map(runJson), ...(unfolded.length > 0 && { unfolded }) };
}
