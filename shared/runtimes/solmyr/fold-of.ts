import { defineFold, type FoldDefinition } from "../../fold/define-fold.ts";
import { machineOf } from "./machine.ts";
import { sourcesOf } from "./rows.ts";
import type { SolmyrWorkflow } from "./workflow.ts";

/** A symbol from the registry, since a program's copy of this module need not be the inspector's. */
const WORKFLOW = Symbol.for("foldback.solmyr");

export function foldOf(workflow: SolmyrWorkflow): FoldDefinition {
  const fold = defineFold(machineOf(workflow), { id: workflow.id, events: sourcesOf(workflow) });
  return Object.assign(fold, { [WORKFLOW]: workflow });
}

/** The workflow behind a result of `foldOf`. */
export function workflowOf(fold: FoldDefinition): SolmyrWorkflow | undefined {
  return (fold as { [WORKFLOW]?: SolmyrWorkflow })[WORKFLOW];
}
