import type { ConfigPath } from "../../machine/config-path.ts";
import { isPlain } from "../../values/entries.ts";
import { FoldbackError } from "../../values/error.ts";
import { LIMITS } from "../../values/limits.ts";
import type { Checker } from "./checker.ts";
import { toolEvent } from "./rows.ts";
import type { State, Transition } from "./workflow.ts";

const TRANSITION = "{ description, target }";
const MOST_LEVELS = 100;

function isGiven(value: unknown): boolean {
  return value !== undefined && value !== null;
}

/** Reads States and Transitions field by field. What is wrong but plainly meant, such as a bare target, is kept. */
export class StateReader {
  readonly states: State[] = [];

  constructor(
    private readonly id: string,
    private readonly check: Checker,
  ) {}

  /** Adds a state that has nothing in it yet. */
  add(parent: State | null, key: string, path: ConfigPath): State {
    const keys = parent ? [...parent.keys, key] : [];
    if (this.states.length >= LIMITS.statesPerMachine || keys.length > MOST_LEVELS) {
      const limit = `${LIMITS.statesPerMachine} states or ${MOST_LEVELS} levels of them`;
      throw new FoldbackError("LIMIT_EXCEEDED", `Workflow "${this.id}" has more than ${limit}. Split it.`);
    }
    const id = [this.id, ...keys].join(".");
    const blank = { initial: null, description: undefined, ai: false, tool: undefined };
    const state: State = { id, keys, path, parent, children: new Map(), transitions: [], ...blank };
    parent?.children.set(key, state);
    this.states.push(state);
    return state;
  }

  read(state: State, value: unknown): void {
    const { check } = this;
    const at = (...keys: ConfigPath): ConfigPath => [...state.path, ...keys];
    const fields = check.object(value, at(), "a State: { description, … }");
    if (!fields) return;
    if (state.parent || isGiven(fields.description)) {
      state.description = check.text(fields.description, at("description"), "text that tells the AI about this state");
    }
    const ai = check.optionalObject(fields.meta, at("meta"), "{ ai: true }").ai ?? false;
    if (typeof ai === "boolean") state.ai = ai;
    else check.wrong(ai, at("meta", "ai"), "true or false");

    this.on(state, fields.on, at("on"));
    if (isGiven(fields.always)) this.branches(state, "always", "", fields.always, at("always"));
    if (isGiven(fields.invoke)) this.invoke(state, fields.invoke, at("invoke"));
    this.children(state, fields.states, at("states"));
    this.initial(state, fields.initial, at("initial"));
  }

  private on(state: State, value: unknown, path: ConfigPath): void {
    const { check } = this;
    const transitions = check.optionalObject(value, path, `{ event: ${TRANSITION} }`);
    for (const [event, transition] of Object.entries(transitions)) {
      const at = [...path, event];
      if (event.includes("*")) check.error("SOLMYR_FIELD_INVALID", at, "is a wildcard.", "each event by name.");
      else if (check.name(event, at, "an event's name")) this.branches(state, "on", event, transition, at);
    }
  }

  private children(state: State, value: unknown, path: ConfigPath): void {
    const { check } = this;
    for (const [key, child] of Object.entries(check.optionalObject(value, path, "{ name: State }"))) {
      const at = [...path, key];
      const isReserved = key === "" || key === "__proto__" || key.startsWith("#");
      if (isReserved)
        check.error("SOLMYR_FIELD_INVALID", at, "can't be a state's name.", 'one that doesn\'t start with "#".');
      else this.read(this.add(state, key, at), child);
    }
  }

  /** Where no child is named, the first one is the initial state. */
  private initial(state: State, value: unknown, path: ConfigPath): void {
    const { check } = this;
    const [first] = state.children.keys();
    state.initial = state.children.get(value as string) ?? state.children.get(first) ?? null;
    if (!isGiven(value)) {
      if (first)
        check.warning("SOLMYR_INITIAL_MISSING", path, `is missing, so "${first}" comes first.`, `initial: "${first}".`);
      return;
    }
    const name = check.text(value, path, "the name of a child state");
    if (name === undefined || state.children.has(name)) return;
    if (first) {
      const says = `names "${name}", which is no child state.`;
      check.error("SOLMYR_TARGET_UNDEFINED", path, says, `a child such as "${first}".`);
    } else {
      check.warning("SOLMYR_INITIAL_UNUSED", path, "is set on a state without children.", "remove it, or add states.");
    }
  }

  private invoke(state: State, value: unknown, path: ConfigPath): void {
    const { check } = this;
    const invoke = check.object(value, path, '{ src: "callTool", input: { name }, onDone, onError }');
    if (!invoke) return;
    if (invoke.src !== "callTool") {
      check.error("SOLMYR_FIELD_INVALID", [...path, "src"], 'is not "callTool".', '"callTool".');
    }
    const input = check.object(invoke.input, [...path, "input"], "{ name }, with the tool's name");
    state.tool = input && check.name(input.name, [...path, "input", "name"], "the tool's name");
    for (const kind of ["onDone", "onError"] as const) {
      const event = toolEvent(kind === "onDone" ? "done" : "error", state.tool ?? "");
      this.branches(state, kind, event, invoke[kind], [...path, kind]);
    }
  }

  private branches(state: State, kind: Transition["kind"], event: string, value: unknown, path: ConfigPath): void {
    const listed = Array.isArray(value);
    const takesList = kind === "always";
    if (listed !== takesList) this.check.wrong(value, path, listed ? `one ${TRANSITION}` : `[${TRANSITION}]`);
    if (takesList && !listed && !isPlain(value)) return;
    for (const [index, branch] of (listed ? value : [value]).entries()) {
      const read = this.transition(branch, listed ? [...path, index] : path);
      if (read) state.transitions.push({ ...read, kind, event });
    }
  }

  private transition(value: unknown, path: ConfigPath): Omit<Transition, "kind" | "event"> | undefined {
    const { check } = this;
    const fields = check.object(value, path, TRANSITION);
    const bare = { path, description: undefined, target: undefined, guard: undefined, actions: [] };
    if (!fields) return typeof value === "string" ? { ...bare, written: value } : undefined;
    return {
      ...bare,
      description: check.text(fields.description, [...path, "description"], "text that says when it is taken"),
      written: check.text(fields.target, [...path, "target"], "the name of a state"),
      guard: this.typeNames(fields.guard, [...path, "guard"])[0],
      actions: this.typeNames(fields.actions, [...path, "actions"]),
    };
  }

  /** The name in a `{ type }`. A list, or a bare name, is a mistake that is still read. */
  private typeNames(value: unknown, path: ConfigPath): string[] {
    if (!isGiven(value)) return [];
    if (!isPlain(value)) this.check.wrong(value, path, 'one { type: "name" }');
    return [value].flat().flatMap((item) => {
      if (isPlain(item)) return this.check.name(item.type, [...path, "type"], "a name") ?? [];
      return typeof item === "string" ? (this.check.name(item, path, "a name") ?? []) : [];
    });
  }
}
