import type { AnyStateMachine } from "xstate";
import { isBookkeeping } from "./bookkeeping.ts";
import type { ChartAction, ChartGuard } from "./chart.ts";
import { assigners, builtinActionOf, compositionOf, stateTestedBy } from "./xstate/builtins.ts";
import { resolve } from "./xstate/implementations.ts";

/** The expression of a one-expression function, on one line; otherwise all of its text. */
function expressionOf(callback: unknown): string {
  const text = String(callback).replace(/\s+/g, " ");
  const afterArrow = text.match(/^(?:\([^)]*\)|[\w$]+) ?=> ?(.*)$/)?.[1];
  const block = text.match(/\) ?(\{.*\})$/)?.[1];
  const body = afterArrow ?? block ?? text;
  const returned = body.match(/^\{ ?return ([^;]*);? ?\}$/)?.[1];
  return returned ?? body;
}

export function describeGuard(machine: AnyStateMachine, reference: unknown, nested = false): ChartGuard | null {
  const { name, implementation } = resolve(machine, "guards", reference);
  if (!implementation) return { label: name ?? "", name: name ?? "", missing: [name ?? ""] };
  if (isBookkeeping(implementation)) return null;
  const composition = compositionOf(implementation);
  const parts = composition?.parts.flatMap((part) => describeGuard(machine, part, true) ?? []) ?? [];
  const missing = parts.flatMap((part) => part.missing);
  if (name !== null) return { label: name, name, missing };
  const state = stateTestedBy(implementation);
  if (state !== undefined) {
    const label = `in ${typeof state === "string" ? state : JSON.stringify(state)}`;
    return { label, name: label, missing };
  }
  if (!composition) return { label: expressionOf(implementation), name: "inline guard", missing };
  const composed = (texts: string[]): string => {
    if (composition.operator === "not") return `not ${texts[0]}`;
    const text = texts.join(` ${composition.operator} `);
    return nested ? `(${text})` : text;
  };
  return { label: composed(parts.map((part) => part.label)), name: composed(parts.map((part) => part.name)), missing };
}

/** An unnamed function takes the name of the key that it is written under. */
const NO_NAMES = ["entry", "exit", "actions", ""];

export function describeAction(machine: AnyStateMachine, reference: unknown): ChartAction {
  const { name, implementation } = resolve(machine, "actions", reference);
  const builtin = name?.startsWith("xstate.") ? name : builtinActionOf(implementation);
  const functionName = implementation?.name ?? "";
  const inlineLabel = NO_NAMES.includes(functionName) ? "inline action" : functionName;
  return {
    label: name ?? builtin?.slice("xstate.".length) ?? inlineLabel,
    builtin,
    implemented: implementation !== undefined,
    code: builtin === "xstate.assign" ? assigners(implementation).map(String) : [],
  };
}

/** Reads `({ round }) => \`gate-${round}\`` as `gate-{round}`, from its text alone. */
export function describeTaskId(taskId: unknown): string {
  if (typeof taskId !== "function") return String(taskId);
  const expression = expressionOf(taskId);
  const template = expression.match(/^`([^`]*)`$/)?.[1];
  if (template === undefined) return expression.match(/^"([^"]*)"$/)?.[1] ?? expression;
  return template.replace(/\$\{(?:[\w$]+\.)?([^}]*)\}/g, "{$1}");
}
