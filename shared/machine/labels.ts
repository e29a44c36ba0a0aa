import type { AnyStateMachine } from "xstate";
import { withoutBrowserPrefix } from "../values/browser-globals.ts";
import { isObject } from "../values/entries.ts";
import { inertName } from "../values/inert-mark.ts";
import { isBookkeeping } from "./bookkeeping.ts";
import type { ChartAction, ChartGuard } from "./chart.ts";
import { paramsText } from "./params-text.ts";
import { writtenText } from "./written-text.ts";
import { assigners, builtinActionOf, compositionOf, stateTestedBy } from "./xstate/builtins.ts";
import { resolve } from "./xstate/implementations.ts";

/** The expression of a one-expression function, on one line; otherwise all of its text. */
function expressionOf(machine: AnyStateMachine, callback: unknown): string {
  const text = writtenText(machine, callback).replace(/\s+/g, " ");
  const afterArrow = text.match(/^(?:\([^)]*\)|[\w$]+) ?=> ?(.*)$/)?.[1];
  const block = text.match(/\) ?(\{.*\})$/)?.[1];
  const body = afterArrow ?? block ?? text;
  const returned = body.match(/^\{ ?return ([^;]*);? ?\}$/)?.[1];
  return returned ?? body;
}

/** What follows a guard's name: its params in brackets, or the expression that gives them. */
function paramsSuffix(machine: AnyStateMachine, reference: unknown): string {
  const params = isObject(reference) ? reference.params : undefined;
  if (params === undefined || isBookkeeping(params)) return "";
  const isComputed = typeof params === "function" && inertName(params) === undefined;
  const text = isComputed ? expressionOf(machine, params).replace(/^\(\{ ?(.*?),? ?\}\)$/, "$1") : paramsText(params);
  return text === "" ? "" : `(${text})`;
}

export function describeGuard(machine: AnyStateMachine, reference: unknown, nested = false): ChartGuard | null {
  const { name, implementation } = resolve(machine, "guards", reference);
  const called = (text: string, missing: string[]): ChartGuard => {
    return { label: text + paramsSuffix(machine, reference), withoutParams: text, name: text, missing };
  };
  if (!implementation) return called(name ?? "", [name ?? ""]);
  if (isBookkeeping(implementation)) return null;
  const composition = compositionOf(implementation);
  const parts = composition?.parts.flatMap((part) => describeGuard(machine, part, true) ?? []) ?? [];
  const missing = parts.flatMap((part) => part.missing);
  if (name !== null) return called(name, missing);
  const state = stateTestedBy(implementation);
  if (state !== undefined) return called(`in ${typeof state === "string" ? state : JSON.stringify(state)}`, missing);
  if (!composition) return { ...called(expressionOf(machine, implementation), missing), name: "inline guard" };
  const composed = (form: "label" | "withoutParams" | "name"): string => {
    const texts = parts.map((part) => part[form]);
    if (composition.operator === "not") return `not ${texts[0]}`;
    const text = texts.join(` ${composition.operator} `);
    return nested ? `(${text})` : text;
  };
  return { label: composed("label"), withoutParams: composed("withoutParams"), name: composed("name"), missing };
}

/** An unnamed function takes the name of the key that it is written under. */
const NO_NAMES = ["entry", "exit", "actions", ""];

export function describeAction(machine: AnyStateMachine, reference: unknown): ChartAction {
  const { name, implementation } = resolve(machine, "actions", reference);
  const builtin = name?.startsWith("xstate.") ? name : builtinActionOf(implementation);
  const functionName = implementation?.name ?? "";
  const hasOwnName = builtin === null && !NO_NAMES.includes(functionName);
  const inlineLabel = hasOwnName ? functionName : "inline action";
  return {
    label: name ?? builtin?.slice("xstate.".length) ?? inlineLabel,
    named: name === null ? hasOwnName : name !== builtin,
    builtin,
    implemented: implementation !== undefined,
    code: builtin === "xstate.assign" ? assigners(implementation).map(String).map(withoutBrowserPrefix) : [],
  };
}

/** Reads `({ round }) => \`gate-${round}\`` as `gate-{round}`, from its text alone. */
export function describeTaskId(machine: AnyStateMachine, taskId: unknown): string {
  if (typeof taskId !== "function") return String(taskId);
  const expression = expressionOf(machine, taskId);
  const template = expression.match(/^`([^`]*)`$/)?.[1];
  if (template === undefined) return expression.match(/^"([^"]*)"$/)?.[1] ?? expression;
  return template.replace(/\$\{(?:[\w$]+\.)?([^}]*)\}/g, "{$1}");
}
