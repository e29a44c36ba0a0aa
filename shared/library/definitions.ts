import type { AnyMachineSnapshot } from "xstate";
import { FoldbackError } from "../error.ts";
import { defineFold, type FoldDefinition, isFoldDefinition } from "../fold/define-fold.ts";
import type { LintFinding } from "../lint/finding.ts";
import { foldOf, workflowOf } from "../solmyr/fold-of.ts";
import type { Move } from "../solmyr/move.ts";
import { movesOf } from "../solmyr/moves.ts";
import { findingsOf } from "../solmyr/places.ts";
import { readWorkflow } from "../solmyr/read-workflow.ts";
import { isSolmyr } from "../solmyr/recognise.ts";
import type { Workflow } from "../solmyr/workflow.ts";
import { JsonText } from "../source/json-text.ts";
import { machineFromJson } from "../source/xstate-json.ts";
import { isPlain } from "../values/entries.ts";

export interface Definition {
  fold: FoldDefinition;
  /** Mistakes in a Solmyr definition, which the lint can't see in the machine. */
  findings: LintFinding[];
  /** Solmyr only: what a person simulating it can do now. */
  moves?(snapshot: AnyMachineSnapshot): Move[];
}

function definitionOf(workflow: Workflow, fold = foldOf(workflow)): Definition {
  return { fold, findings: findingsOf(workflow), moves: (snapshot) => movesOf(workflow, snapshot) };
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
