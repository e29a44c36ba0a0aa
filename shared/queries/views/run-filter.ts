import { statusText, workflowName } from "../../runs/lineage.ts";
import type { Run } from "../../runs/run.ts";
import type { Summary } from "./summary.ts";

/** A word of the filter, such as `publish`, `status:failed` or `state:"in review"`. */
const WORD = /(?:\w+:)?"[^"]*"?|\S+/g;
const FIELD_AND_TEXT = /^(?:(state|status|workflow):)?(.*)$/s;

/** Every word of the filter must fit. Plain text may be in any of the fields, or in the run's name. */
export function passesFilter(run: Run, summary: Summary | undefined, filter: string): boolean {
  const states = summary?.machines.flatMap((machine) => machine.names) ?? [];
  const status = `${run.status} ${statusText(run)} ${summary?.attention ?? ""}`;
  const everything = [run.id, run.label, status, workflowName(run), run.origin, ...states].join(" ");
  const words = filter.toLowerCase().match(WORD) ?? [];
  return words.every((word) => {
    const [, field, text] = word.replaceAll('"', "").match(FIELD_AND_TEXT) as string[];
    if (field === "state") return states.some((name) => text === "" || `.${name.toLowerCase()}`.endsWith(`.${text}`));
    const searched =
      { status, workflow: `${run.workflow ?? ""} ${run.hasStates ? workflowName(run) : ""}` }[field] ?? everything;
    return searched.toLowerCase().includes(text);
  });
}
