import { statusText, workflowName } from "../../runs/lineage.ts";
import type { Run } from "../../runs/run.ts";
import type { Summary } from "./summary.ts";

/** A word of the filter, such as `publish`, `status:failed` or `state:"in review"`. */
const WORD = /(?:\w+:)?"[^"]*"?|\S+/g;
const FIELD_AND_TEXT = /^(?:(state|status|workflow):)?(.*)$/s;

interface FilterWord {
  field: string | undefined;
  text: string;
}

function wordsOf(filter: string): FilterWord[] {
  return (filter.toLowerCase().match(WORD) ?? []).map((word) => {
    const [, field, text] = word.replaceAll('"', "").match(FIELD_AND_TEXT) as string[];
    return { field, text };
  });
}

function textsOf(run: Run, summary: Summary | undefined, field: string | undefined): (string | null)[] {
  if (field === "workflow") return [run.workflow, run.hasStates ? workflowName(run) : null];
  const states = summary?.machines.flatMap((machine) => machine.names) ?? [];
  if (field === "state") return states;
  const status = [run.status, statusText(run), summary?.attention ?? null];
  return field === "status" ? status : [run.id, run.label, workflowName(run), run.origin, ...status, ...states];
}

function fits(run: Run, summary: Summary | undefined, { field, text }: FilterWord): boolean {
  return textsOf(run, summary, field).some((each) => each?.toLowerCase().includes(text));
}

/** Every word of the filter must be a part of its field. Plain text may be in any of them, or in the run's name. */
export function passesFilter(run: Run, summary: Summary | undefined, filter: string): boolean {
  return wordsOf(filter).every((word) => fits(run, summary, word));
}

/** False where the run fails the filter whatever its summary is, so that it need not be folded. */
export function mayPassFilter(run: Run, filter: string): boolean {
  return wordsOf(filter).every((word) => word.field !== "workflow" || fits(run, undefined, word));
}

/** Whether some run may pass the filter or fail it by its summary. */
export function readsSummaries(filter: string): boolean {
  return wordsOf(filter).some((word) => word.field !== "workflow");
}
