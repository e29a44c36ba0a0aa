import { z } from "zod";
import type { ConfigPath } from "../../machine/config-path.ts";
import { type Container, formatPath, isPlain, valueAt } from "../../values/entries.ts";
import { FoldbackError, messageOf } from "../../values/error.ts";
import { Checker } from "./checker.ts";
import { compileGuard } from "./expression.ts";
import { StateReader } from "./read-states.ts";
import { type Form, formOf } from "./recognise.ts";
import { findTarget, reportTarget } from "./targets.ts";
import type { Parameters, SolmyrWorkflow } from "./workflow.ts";

const MACHINE_PATHS: Record<Form, string[]> = {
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

function readParameters(written: unknown): Parameters {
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

/** Throws only where there is nothing to draw. Every other mistake is listed in the result. */
export function readWorkflow(definition: unknown, id: string): SolmyrWorkflow {
  if (!isPlain(definition)) throw nothingToDraw("The definition is not an object.");
  const form = formOf(definition);
  const path = MACHINE_PATHS[form];
  const machine = valueAt(definition, path);
  if (form !== "state" && !(isPlain(machine) && isPlain(machine.states) && Object.keys(machine.states).length > 0)) {
    throw nothingToDraw(`${formatPath([...path, "states"])} has no states.`);
  }
  const check = new Checker();
  const reader = new StateReader(id, check);
  const root = reader.add(null, id, path);
  if (form === "state") root.initial = reader.add(root, id, path);
  reader.read(root.initial ?? root, machine);

  for (const state of [...reader.states]) {
    for (const transition of state.transitions) {
      const { written } = transition;
      if (written === undefined) continue;
      transition.target = findTarget(root, state, written);
      if (transition.target) continue;
      if (state.path === path && form === "state" && /^[^.#]/.test(written) && written !== "__proto__") {
        // A lone State's neighbours are, by its nature, somewhere else.
        const at = [...transition.path, "target"];
        transition.target = reader.add(root, written, at);
        check.warning(
          "SOLMYR_TARGET_UNDEFINED",
          at,
          `names "${written}", which is outside this State.`,
          "open the whole workflow.",
        );
      } else reportTarget(reader.states, transition, check);
    }
  }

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
