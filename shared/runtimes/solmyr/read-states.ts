import type { ConfigPath } from "../../machine/config-path.ts";
import { type Container, isPlain } from "../../values/entries.ts";
import { FoldbackError } from "../../values/error.ts";
import { LIMITS } from "../../values/limits.ts";
import type { Checker } from "./checker.ts";
import { toolEvent } from "./rows.ts";
import type { State, Transition } from "./workflow.ts";

const TRANSITION = "{ description, target }";
const MOST_LEVELS = 100;

/** Reads States and Transitions field by field. What is wrong but plainly meant, such as a bare target, is kept. */
export class StateReader {
  readonly states: State[] = [];

  constructor(
    private readonly id: string,
    private readonly check: Checker,
  ) {}

  /** A state with nothing in it. */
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
    if (state.parent || (fields.description ?? undefined) !== undefined) {
      state.description = check.text(fields.description, at("description"), "text that tells the AI about this state");
    }
    const ai = check.optionalObject(fields.meta, at("meta"), "{ ai: true }").ai ?? false;
    if (typeof ai === "boolean") state.ai = ai;
    else check.wrong(ai, at("meta", "ai"), "true or false");

    for (const [event, transition] of Object.entries(
      check.optionalObject(fields.on, at("on"), `{ event: ${TRANSITION} }`),
    )) {
      if (event.includes("*"))
        check.error("SOLMYR_FIELD_INVALID", at("on", event), "is a wildcard.", "each event by name.");
      else if (check.name(event, at("on", event), "an event's name"))
        this.branches(state, "on", event, transition, at("on", event));
    }
    if ((fields.always ?? undefined) !== undefined) this.branches(state, "always", "", fields.always, at("always"));
    if ((fields.invoke ?? undefined) !== undefined) this.invoke(state, fields.invoke, at("invoke"));
    this.children(state, fields);
  }

  private children(state: State, fields: Container): void {
    const { check } = this;
    const path = [...state.path, "states"];
    for (const [key, child] of Object.entries(check.optionalObject(fields.states, path, "{ name: State }"))) {
      if (/^(#|$|__proto__$)/.test(key)) {
        check.error(
          "SOLMYR_FIELD_INVALID",
          [...path, key],
          "can't be a state's name.",
          'one that doesn\'t start with "#".',
        );
      } else this.read(this.add(state, key, [...path, key]), child);
    }
    const [first] = state.children.keys();
    const at = [...state.path, "initial"];
    const initial = fields.initial ?? undefined;
    state.initial = state.children.get(initial as string) ?? state.children.get(first) ?? null;
    if (initial === undefined) {
      if (first)
        check.warning("SOLMYR_INITIAL_MISSING", at, `is missing, so "${first}" comes first.`, `initial: "${first}".`);
    } else if (check.text(initial, at, "the name of a child state") !== undefined) {
      if (!first)
        check.warning("SOLMYR_INITIAL_UNUSED", at, "is set on a state without children.", "remove it, or add states.");
      else if (!state.children.has(initial as string)) {
        check.error(
          "SOLMYR_TARGET_UNDEFINED",
          at,
          `names "${initial}", which is no child state.`,
          `a child such as "${first}".`,
        );
      }
    }
  }

  private invoke(state: State, value: unknown, path: ConfigPath): void {
    const { check } = this;
    const invoke = check.object(value, path, '{ src: "callTool", input: { name }, onDone, onError }');
    if (!invoke) return;
    if (invoke.src !== "callTool")
      check.error("SOLMYR_FIELD_INVALID", [...path, "src"], 'is not "callTool".', '"callTool".');
    const input = check.object(invoke.input, [...path, "input"], "{ name }, with the tool's name");
    state.tool = input && check.name(input.name, [...path, "input", "name"], "the tool's name");
    for (const kind of ["onDone", "onError"] as const) {
      const event = toolEvent(kind === "onDone" ? "done" : "error", state.tool ?? "");
      this.branches(state, kind, event, invoke[kind], [...path, kind]);
    }
  }

  private branches(state: State, kind: Transition["kind"], event: string, value: unknown, path: ConfigPath): void {
    const listed = Array.isArray(value);
    if (listed !== (kind === "always")) this.check.wrong(value, path, listed ? `one ${TRANSITION}` : `[${TRANSITION}]`);
    if (kind === "always" && !listed && !isPlain(value)) return;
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
      guard: this.types(fields.guard, [...path, "guard"])[0],
      actions: this.types(fields.actions, [...path, "actions"]),
    };
  }

  /** The name in a `{ type }`. */
  private types(value: unknown, path: ConfigPath): string[] {
    if (value === undefined || value === null) return [];
    if (!isPlain(value)) this.check.wrong(value, path, 'one { type: "name" }');
    return [value].flat().flatMap((item) => {
      if (isPlain(item)) return this.check.name(item.type, [...path, "type"], "a name") ?? [];
      return typeof item === "string" ? (this.check.name(item, path, "a name") ?? []) : [];
    });
  }
}
