import type { AnyStateMachine, AnyStateNode } from "xstate";
import { isObject } from "../../values/entries.ts";
import { absoluteTarget } from "../chart.ts";
import type { ConfigPath } from "../config-path.ts";
import { stateNodes } from "./implementations.ts";

type WrittenValue = [place: ConfigPath, value: unknown];

function itemsOf([place, value]: WrittenValue): WrittenValue[] {
  return Array.isArray(value) ? value.map((item, index) => [[...place, index], item]) : [[place, value]];
}

function fieldsOf([place, value]: WrittenValue, keys?: string[]): WrittenValue[] {
  if (!isObject(value)) return [];
  return (keys ?? Object.keys(value)).map((key) => [[...place, key], value[key]]);
}

/** Every target in a state's own config. */
function targetsOf(state: WrittenValue): WrittenValue[] {
  const invokes = fieldsOf(state, ["invoke"]).flatMap(itemsOf);
  const handlers = [
    ...fieldsOf(state, ["on", "after"]).flatMap((table) => fieldsOf(table)),
    ...invokes.flatMap((invoke) => fieldsOf(invoke, ["onDone", "onError", "onSnapshot"])),
    ...fieldsOf(state, ["onDone", "always", "target"]),
  ];
  return handlers
    .flatMap(itemsOf)
    .flatMap((transition) => (isObject(transition[1]) ? fieldsOf(transition, ["target"]) : [transition]))
    .flatMap(itemsOf);
}

/** XState quotes a whole target, or the first key in it that it can't follow. */
function isBlamed(name: unknown, message: string): boolean {
  const [, quoted] = message.match(/(?:Child state(?: node)?|Invalid target:|Initial state node) ['"](.*?)['"]/) ?? [];
  return typeof name === "string" && (name === quoted || name.split(".").includes(quoted));
}

function leadsNowhere(node: AnyStateNode, target: unknown): boolean {
  if (typeof target !== "string" || target === "") return false;
  const isChild = target.startsWith(".");
  const base = isChild ? node : node.parent;
  const fromBase = base && `${absoluteTarget(base.id)}${isChild ? "" : "."}${target}`;
  const absolute = target.startsWith("#") ? target : fromBase;
  try {
    return absolute === undefined || !node.machine.getStateNodeById(absolute);
  } catch {
    return true;
  }
}

/**
 * Where the config names a state that doesn't exist, as a target or as `initial`. Of several, the one that XState's
 * message quotes. The machine may be one that XState failed to finish.
 */
export function misnamedState(machine: AnyStateMachine, message: string): ConfigPath | undefined {
  const isAboutInitial = message.startsWith("Initial state node");
  const mistakes = stateNodes(machine.root).flatMap((node) => {
    const state: WrittenValue = [node.path.flatMap((key) => ["states", key]), node.config];
    const initials = fieldsOf(state, ["initial"])
      .flatMap((initial) => (isObject(initial[1]) ? fieldsOf(initial, ["target"]) : [initial]))
      .filter(([, key]) => typeof key === "string" && !Object.hasOwn(node.states, key));
    return isAboutInitial ? initials : targetsOf(state).filter(([, target]) => leadsNowhere(node, target));
  });
  return (mistakes.find(([, name]) => isBlamed(name, message)) ?? mistakes[0])?.[0];
}

/** The same for a config that gave no machine: the first target of these states that XState's message blames. */
export function blamedTarget(states: WrittenValue[], message: string): ConfigPath | undefined {
  return states.flatMap(targetsOf).find(([, name]) => isBlamed(name, message))?.[0];
}
