import { defineFold, isFoldDefinition } from "../fold/define-fold.ts";
import { machineFromJson } from "../machine/from-json.ts";
import type { Definition } from "../replay/definition.ts";
import { foldOf, workflowOf } from "../runtimes/solmyr/fold-of.ts";
import { firstGuardsOf, nextRowsOf } from "../runtimes/solmyr/next-rows.ts";
import { findingsOf } from "../runtimes/solmyr/origin.ts";
import { readWorkflow } from "../runtimes/solmyr/read-workflow.ts";
import { isSolmyr } from "../runtimes/solmyr/recognise.ts";
import type { SolmyrWorkflow } from "../runtimes/solmyr/workflow.ts";
import { isPlain } from "../values/entries.ts";
import { FoldbackError } from "../values/error.ts";
import { JsonText } from "../values/json-text.ts";

function definitionOf(workflow: SolmyrWorkflow, fold = foldOf(workflow)): Definition {
  return {
    fold,
    findings: findingsOf(workflow),
    nextRows: (snapshot) => nextRowsOf(workflow, snapshot),
    firstGuards: firstGuardsOf(workflow),
  };
}

/** A module's export, if it is a Solmyr definition or the result of `fromSolmyr`. */
export function readDefinition(value: unknown, name: string): Definition | undefined {
  if (!isFoldDefinition(value)) return isSolmyr(value) ? definitionOf(readWorkflow(value, name)) : undefined;
  const workflow = workflowOf(value);
  return workflow && definitionOf(workflow, value);
}

/** A Solmyr definition or an XState config. An error's `details` has the `line` and `column`, where there is one. */
export function readJsonDefinition(text: string, name: string): Definition {
  const json = new JsonText(text);
  const { value } = json;
  if (isPlain(value) && (isSolmyr(value) || "workflow" in value || "machine" in value)) {
    return definitionOf(readWorkflow(value, name));
  }
  if (!isPlain(value) || !("states" in value || "initial" in value || "on" in value)) {
    const message = 'This JSON is no machine. Give an XState config with "states", or a Solmyr workflow.';
    throw new FoldbackError("NO_MACHINE", message);
  }
  const machine = machineFromJson(json, name);
  return { fold: defineFold(machine, { id: machine.id }), findings: [] };
}
