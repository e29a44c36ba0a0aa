import type { AnyStateMachine } from "xstate";
import { isBookkeeping } from "./bookkeeping.ts";
import type { ChartAction, ChartGuard } from "./chart.ts";
import { assigners, resolve } from "./xstate/implementations.ts";

/** The expression of a one-expression function, on one line; otherwise all of its text. */
function expressionOf(callback: unknown): string {
  const text = String(callback).replace(/\s+/g, " ");
  const body = text.match(/^(?:\([^)]*\)|[\w$]+) ?=> ?(.*)$/)?.[1] ?? text.match(/\) ?(\{.*\})$/)?.[1] ?? text;
  return body.match(/^\{ ?return ([^;]*);? ?\}$/)?.[1] ?? body;
}

export function describeGuard(machine: AnyStateMachine, reference: unknown, nested = false): ChartGuard | null {
  const { name, implementation } = resolve(machine, "guards", reference);
  if (!implementation) return { label: name ?? "", name: name ?? "", missing: [name ?? ""] };
  if (isBookkeeping(implementation)) return null;
  const parts = implementation.guards?.flatMap((part) => describeGuard(machine, part, true) ?? []);
  const missing = parts?.flatMap((part) => part.missing) ?? [];
  if (name !== null) return { label: name, name, missing };
  if (implementation.stateValue !== undefined) {
    const { stateValue } = implementation;
    const label = `in ${typeof stateValue === "string" ? stateValue : JSON.stringify(stateValue)}`;
    return { label, name: label, missing };
  }
  if (!parts) return { label: expressionOf(implementation), name: "inline guard", missing };
  // A bundler may number XState's own functions, as in `not2`.
  const word = implementation.name.match(/^(not|or)/)?.[0] ?? "and";
  const composed = (texts: string[]): string => {
    if (word === "not") return `not ${texts[0]}`;
    const text = texts.join(` ${word} `);
    return nested ? `(${text})` : text;
  };
  return { label: composed(parts.map((part) => part.label)), name: composed(parts.map((part) => part.name)), missing };
}

export function describeAction(machine: AnyStateMachine, reference: unknown): ChartAction {
  const { name, implementation } = resolve(machine, "actions", reference);
  const type = name?.startsWith("xstate.") ? name : implementation?.type;
  const builtin = typeof type === "string" && type.startsWith("xstate.") ? type : null;
  const inline = ["entry", "exit", "actions", ""].includes(implementation?.name ?? "") ? null : implementation?.name;
  return {
    label: name ?? builtin?.slice("xstate.".length) ?? inline ?? "inline action",
    builtin,
    implemented: implementation !== undefined,
    code: implementation && builtin === "xstate.assign" ? assigners(implementation).map(String) : [],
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
