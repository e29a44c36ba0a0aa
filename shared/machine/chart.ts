import type { Span } from "../values/sentence.ts";

/** A machine as plain data. Ids are XState's. */
export interface Chart {
  /** In document order: the root is first, and a parent precedes its children. */
  states: ChartState[];
  transitions: ChartTransition[];
  /** The names of the machines among `setup()`'s actors that no state invokes. */
  spawnable: string[];
}

export interface ChartState {
  id: string;
  key: string;
  /** The keys from the root down; empty for the root. */
  path: string[];
  parent: string | null;
  children: string[];
  type: "atomic" | "compound" | "parallel" | "final" | "history";
  history: "shallow" | "deep" | null;
  /** A compound state's initial child, or a history state's default targets. */
  initial: string[];
  description: string | null;
  tags: string[];
  /** `meta.smithersTaskId`. For a function, `text` is a pattern such as `draft-r{revision}`. */
  taskId: { derived: boolean; text: string } | null;
  /** `meta.ai`: a Solmyr state that waits for the AI's choice. */
  pausesForAi: boolean;
  /** `meta.tool`: the tool that a Solmyr state calls. */
  tool: string | null;
  entry: ChartAction[];
  exit: ChartAction[];
  /** The actions of `initial: { target, actions }`. */
  initialActions: ChartAction[];
  invokes: ChartInvoke[];
}

export interface ChartInvoke {
  id: string;
  /** Its logic's name in `setup()`, or `actor` for one that is written inline. */
  src: string;
  /** Tells it from the state's other invokes: `src` where that does, and otherwise its id or its number. */
  name: string;
  /** Where its logic is a machine, what `childMachine` finds that by. */
  child: string | null;
}

export interface ChartTransition {
  id: string;
  source: string;
  /** Empty for a targetless handler. */
  targets: string[];
  /** `done` is a state's `onDone`; `resolved` and `rejected` are an invoke's `onDone` and `onError`. */
  kind: "event" | "always" | "done" | "after" | "resolved" | "rejected";
  /** XState's event descriptor, which may be a wildcard. Empty for `always`. */
  event: string;
  /** The event's name, or words such as `always`, `done`, `charge error` or `after 10 min`. */
  label: string;
  /** Its index among the source's transitions for this event, from 0, and how many those are. */
  branch: number;
  branches: number;
  guard: ChartGuard | null;
  actions: ChartAction[];
  reenter: boolean;
  description: string | null;
}

export interface ChartGuard {
  /** A name with its params, an inline guard's expression, or a composition such as `over(max: 5) and not low`. */
  label: string;
  withoutParams: string;
  /** The label without any of the user's code or params: `inline guard` stands for each expression. */
  name: string;
  /** Names in it that the machine has no implementation for. */
  missing: string[];
}

export interface ChartAction {
  /** The action's name in `setup()`, a built-in's own such as `assign`, or a function's. */
  label: string;
  /** Whether the label is a name that the user gave. */
  named: boolean;
  /** What the name resolves to, such as `xstate.assign`; null for a custom or unimplemented action. */
  builtin: string | null;
  implemented: boolean;
  /** The text of an `assign`'s callbacks. */
  code: string[];
}

/** What a person calls the state: its path without the machine's id. */
export function stateName(state: Pick<ChartState, "path" | "key">): string {
  return state.path.length > 0 ? state.path.join(".") : state.key;
}

export function stateLink(state: ChartState, machine?: string): Span {
  return { state: state.id, text: stateName(state), machine };
}

export function transitionId(source: string, event: string, branch: number): string {
  return `${source}:${event}:${branch}`;
}

/** Whether a transition for that event descriptor, which may be a wildcard, takes an event of that type. */
export function matchesDescriptor(descriptor: string, type: string): boolean {
  if (descriptor === type || descriptor === "*") return true;
  return descriptor.endsWith(".*") && `${type}.`.startsWith(descriptor.slice(0, -1));
}

/** A target that names the state from anywhere in its machine. */
export function absoluteTarget(id: string): string {
  return `#${id.replace(/[.\\]/g, "\\$&")}`;
}
