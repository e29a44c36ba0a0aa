import { type AnyStateMachine, createMachine } from "xstate";
import { type Container, formatPath, isPlain } from "../values/entries.ts";
import { FoldbackError, messageOf } from "../values/error.ts";
import type { JsonText } from "../values/json-text.ts";
import { chartOf } from "./chart-of.ts";
import type { ConfigPath } from "./config-path.ts";
import { blamedTarget } from "./xstate/misnamed-state.ts";

const TYPES: unknown[] = [undefined, "atomic", "compound", "parallel", "final", "history"];

interface ConfigPart {
  path: ConfigPath;
  value: unknown;
}

/** The members of a list or an object. Where `listed`, a lone value is a list of one. */
function membersOf({ path, value }: ConfigPart, key: string, listed = false): ConfigPart[] {
  const field = isPlain(value) ? value[key] : undefined;
  return field === undefined || field === null ? [] : spread({ path: [...path, key], value: field }, listed);
}

function spread({ path, value }: ConfigPart, listed: boolean): ConfigPart[] {
  if (Array.isArray(value)) return value.map((item, index) => ({ path: [...path, index], value: item }));
  if (listed) return [{ path, value }];
  return Object.entries(value ?? {}).map(([key, item]) => ({ path: [...path, key], value: item }));
}

function statesOf(state: ConfigPart): ConfigPart[] {
  const hasChildren = isPlain((state.value as Container | null)?.states);
  const children = hasChildren ? membersOf(state, "states") : [];
  return [state, ...children.flatMap(statesOf)];
}

function transitionsOf(state: ConfigPart): ConfigPart[] {
  const outcomes = (owner: ConfigPart): ConfigPart[] =>
    ["onDone", "onError"].flatMap((key) => membersOf(owner, key, true));
  return [
    ...["on", "after"].flatMap((key) => membersOf(state, key)).flatMap((handler) => spread(handler, true)),
    ...membersOf(state, "always", true),
    ...[state, ...membersOf(state, "invoke", true)].flatMap(outcomes),
  ];
}

/** Many programs write null for a field that has no value, where XState expects none. */
function dropNulls({ value }: ConfigPart): void {
  if (!isPlain(value)) return;
  for (const key of Object.keys(value)) if (value[key] === null && key !== "output") delete value[key];
}

/** What XState would take without a word and misread, or trip over without saying where. */
function mistakeIn(state: ConfigPart): [ConfigPath, string] | undefined {
  const { path, value } = state;
  if (!isPlain(value)) return [path, "must be an object"];
  const key = ["states", "on", "after", "context"].find((key) => !isPlain(value[key] ?? {}));
  if (key) return [[...path, key], "must be an object"];
  if (!TYPES.includes(value.type)) return [[...path, "type"], `must be one of ${TYPES.slice(1).join(", ")}`];
  if (value.id !== undefined && typeof value.id !== "string") return [[...path, "id"], "must be a string"];
  for (const { path, value } of transitionsOf(state)) {
    if (isPlain(value) && "cond" in value) return [[...path, "cond"], 'is from XState 4: rename it to "guard"'];
    if (!isPlain(value) && typeof value !== "string")
      return [path, "must be a target, or an object such as { target }"];
  }
  return undefined;
}

/** XState's messages name a state by its id, which by default is its path. */
function blamed(states: ConfigPart[], id: string, message: string): ConfigPath {
  const [firstLine] = message.split("\n");
  const named = states.findLast(({ path, value }) => {
    // A state's path in the config alternates between "states" and a key.
    const keys = path.filter((_key, index) => index % 2 === 1);
    const own = (value as Container).id ?? [id, ...keys].join(".");
    return [`'${own}'`, `"#${own}"`, `#${own}`].some((mention) => firstLine.includes(mention));
  });
  if (message.startsWith("Initial state")) return [...(named?.path ?? []), "initial"];
  const suspects = named ? [named, ...states] : states;
  const target = blamedTarget(
    suspects.map(({ path, value }) => [path, value]),
    message,
  );
  return target ?? named?.path ?? [];
}

/** Guards, actions, actors and delays stay unimplemented. `name` is the id of a config that has none. */
export function machineFromJson(json: JsonText, name: string): AnyStateMachine {
  const config = json.value as Container;
  config.id ??= name;
  const states = statesOf({ path: [], value: config });
  for (const state of states) {
    dropNulls(state);
    for (const part of [...membersOf(state, "invoke", true), ...transitionsOf(state)]) dropNulls(part);
    const [path, says] = mistakeIn(state) ?? [];
    if (path) throw json.errorAt(path, "XSTATE_CONFIG_INVALID", `${formatPath(path)} ${says}.`);
  }
  try {
    const machine = createMachine(config);
    // XState resolves `initial` only when it is first asked for.
    chartOf(machine);
    return machine;
  } catch (cause) {
    if (cause instanceof FoldbackError) throw cause;
    const message = messageOf(cause);
    const said = `XState rejects this config: ${message.replaceAll("\n", " ")}`;
    throw json.errorAt(blamed(states, String(config.id), message), "XSTATE_CONFIG_INVALID", said);
  }
}
