import { type Container, isPlain } from "../../values/entries.ts";

export type DefinitionForm = "container" | "workflow" | "machine" | "state";

const STATE_KEYS = ["on", "always", "invoke", "meta"];
/** Solmyr's State has none of these. */
const XSTATE_KEYS = ["type", "entry", "exit", "after", "onDone", "history", "output", "tags"];

function hasStates(value: unknown): boolean {
  return isPlain(value) && isPlain(value.states);
}

/** Which of the four forms a value has, given that it is Solmyr. */
export function formOf(value: Container): DefinitionForm {
  if (value.workflow !== undefined) return "container";
  if (value.machine !== undefined) return "workflow";
  const isDescribedState = value.description !== undefined && STATE_KEYS.some((key) => key in value);
  const hasChildren = "states" in value || "initial" in value;
  return hasChildren && !isDescribedState ? "machine" : "state";
}

function statesIn(root: Container): Container[] {
  const states = new Set([root]);
  for (const state of states) {
    for (const child of Object.values(state.states ?? {})) if (isPlain(child)) states.add(child);
  }
  return [...states];
}

/**
 * A bare machine or State is also an XState config. It counts as Solmyr if it uses nothing that only XState has, and
 * either calls a tool, pauses for the AI, or describes every state and transition.
 */
export function isSolmyr(value: unknown): value is Container {
  if (!isPlain(value)) return false;
  const form = formOf(value);
  const workflow = form === "container" ? value.workflow : value;
  if (form === "container" || form === "workflow") {
    if (!isPlain(workflow) || !hasStates(workflow.machine)) return false;
    return (
      "prompt" in value || "tools" in workflow || hasExpressions(workflow) || looksSolmyr(workflow.machine as Container)
    );
  }
  return looksSolmyr(value) && (form === "machine" || typeof value.description === "string");
}

function hasExpressions({ guards }: Container): boolean {
  return isPlain(guards) && Object.values(guards).some((guard) => typeof guard === "string");
}

function looksSolmyr(root: Container): boolean {
  const states = statesIn(root);
  if (states.some((state) => XSTATE_KEYS.some((key) => key in state))) return false;
  const callsToolOrAi = ({ invoke, meta }: Container): boolean =>
    (isPlain(invoke) && invoke.src === "callTool") || (isPlain(meta) && typeof meta.ai === "boolean");
  if (states.some(callsToolOrAi)) return true;
  if ("id" in root || "context" in root || states.some((state) => "invoke" in state)) return false;
  const transitions = states.flatMap(({ on, always }) => [...Object.values(on ?? {}), ...Object.values(always ?? {})]);
  const described = (part: unknown): part is Container => isPlain(part) && typeof part.description === "string";
  return (
    transitions.length > 0 &&
    transitions.every((transition) => described(transition) && typeof transition.target === "string") &&
    states.slice(1).every(described)
  );
}
