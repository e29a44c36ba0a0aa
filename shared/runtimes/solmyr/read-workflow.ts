import { z } from "zod";
import type { ConfigPath } from "../../machine/config-path.ts";
import { type Container, formatPath, isPlain, valueAt } from "../../values/entries.ts";
import { FoldbackError, messageOf } from "../../values/error.ts";
import { Checker } from "./checker.ts";
import { compileGuard } from "./expression.ts";
import { StateReader } from "./read-states.ts";
import { type DefinitionForm, formOf } from "./recognise.ts";
import { findTarget, reportTarget } from "./targets.ts";
import type { EventParameters, SolmyrWorkflow, State } from "./workflow.ts";

const MACHINE_PATHS: Record<DefinitionForm, string[]> = {
  container: ["workflow", "machine"],
  workflow: ["machine"],
  machine: [],
  state: [],
};

function readGuards(value: unknown, path: ConfigPath, check: Checker): SolmyrWorkflow["guards"] {
  const guards: SolmyrWorkflow["guards"] = new Map();
  const wanted = "one expression over context and event";
  for (const [name, written] of Object.entries(check.optionalObject(value, path, "{ name: expression }"))) {
    const text = written === null ? undefined : check.text(written, [...path, name], `${wanted}, as a string`);
    try {
      if (text !== undefined) guards.set(name, compileGuard(text));
    } catch (cause) {
      check.error("SOLMYR_GUARD_INVALID", [...path, name], `can't be read: ${messageOf(cause)}.`, `${wanted}.`);
    }
  }
  return guards;
}

function readParameters(written: unknown): EventParameters {
  const json: unknown = typeof written === "string" ? JSON.parse(written) : written;
  if (!isPlain(json) || (json.type ?? "object") !== "object") throw new Error("it doesn't describe an object");
  const typed = "properties" in json ? { type: "object", ...json } : json;
  return { json, schema: z.fromJSONSchema(typed as never) };
}

function readEvents(value: unknown, path: ConfigPath, check: Checker): SolmyrWorkflow["events"] {
  const events: SolmyrWorkflow["events"] = new Map();
  for (const [name, written] of Object.entries(check.optionalObject(value, path, "{ name: schema or null }"))) {
    try {
      events.set(name, written === null || written === "" ? null : readParameters(written));
    } catch (cause) {
      const instead = "the JSON Schema of an object, as a string, or null.";
      check.error("SOLMYR_SCHEMA_INVALID", [...path, name], `can't be read: ${messageOf(cause)}.`, instead);
    }
  }
  return events;
}

function nothingToDraw(what: string): FoldbackError {
  const forms = "a container, a workflow, a machine with states, or one State";
  return new FoldbackError("SOLMYR_INVALID", `${what} A Solmyr definition is ${forms}.`);
}

/** `loneState` is set where the definition is one State. The siblings that it names are then added, empty. */
function resolveTargets(reader: StateReader, root: State, loneState: State | null, check: Checker): void {
  for (const state of [...reader.states]) {
    for (const transition of state.transitions) {
      const { written } = transition;
      if (written === undefined) continue;
      transition.target = findTarget(root, state, written);
      if (transition.target) continue;
      const namesSibling = /^[^.#]/.test(written) && written !== "__proto__";
      if (state !== loneState || !namesSibling) {
        reportTarget(reader.states, transition, check);
        continue;
      }
      const at = [...transition.path, "target"];
      transition.target = reader.add(root, written, at);
      const says = `names "${written}", which is outside this State.`;
      check.warning("SOLMYR_TARGET_UNDEFINED", at, says, "open the whole workflow.");
    }
  }
}

/** Throws only where there is nothing to draw. Every other mistake is listed in the result. */
export function readWorkflow(definition: unknown, id: string): SolmyrWorkflow {
  if (!isPlain(definition)) throw nothingToDraw("The definition is not an object.");
  const form = formOf(definition);
  const path = MACHINE_PATHS[form];
  const machine = valueAt(definition, path);
  const hasStates = isPlain(machine) && isPlain(machine.states) && Object.keys(machine.states).length > 0;
  if (form !== "state" && !hasStates) {
    throw nothingToDraw(`${formatPath([...path, "states"])} has no states.`);
  }
  const check = new Checker();
  const reader = new StateReader(id, check);
  const root = reader.add(null, id, path);
  if (form === "state") root.initial = reader.add(root, id, path);
  reader.read(root.initial ?? root, machine);

  resolveTargets(reader, root, form === "state" ? root.initial : null, check);

  const around = path.slice(0, -1);
  const workflow = (form === "state" ? {} : valueAt(definition, around)) as Container;
  const context = workflow.context ?? (form === "state" ? {} : (machine as Container).context);
  return {
    id,
    root,
    states: reader.states,
    context: check.optionalObject(context, [...around, "context"], "an object with the first values"),
    guards: readGuards(workflow.guards, [...around, "guards"], check),
    events: readEvents(workflow.events, [...around, "events"], check),
    mistakes: check.mistakes,
  };
}
