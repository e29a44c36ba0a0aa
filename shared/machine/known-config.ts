// A config that was made without its arguments has inert values in it. What is left out of it here is what can't be
// drawn without them. An unknown guard, action, actor or delay stays, under a name such as `‹limit›`.

import { isPlain } from "../values/entries.ts";
import { inertName } from "../values/inert-mark.ts";

type ConfigPart = Record<string, unknown>;

const STAND_IN = /^‹.*›$/;

/** Whether a name in a machine stands for an unknown value, and so has no implementation. */
export function isStandInName(name: string): boolean {
  return STAND_IN.test(name);
}

function isUnknown(value: unknown): boolean {
  return inertName(value) !== undefined;
}

function named(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(named);
  const name = inertName(isPlain(value) ? value.type : value);
  return name === undefined ? value : `‹${name}›`;
}

/** Takes the unknown parts out of one config. */
export class KnownConfig {
  /** Each in words, such as "the initial state of form". */
  readonly leftOut: string[] = [];

  state(config: ConfigPart, path: string[] = []): ConfigPart {
    const where = path.length > 0 ? path.join(".") : "the machine";
    const known: ConfigPart = {};
    for (const [key, value] of Object.entries(config)) {
      const kept = this.field(key, value, path, where);
      if (kept !== undefined) known[key] = kept;
    }
    const [first] = Object.keys(known.states ?? {});
    if (first === undefined) delete known.initial;
    const lacksInitial = known.initial === undefined && (isUnknown(config.initial) || isUnknown(config.type));
    if (first !== undefined && lacksInitial) {
      known.initial = first;
      this.leftOut.push(`where ${where} starts (${first} stands in)`);
    }
    return known;
  }

  private field(key: string, value: unknown, path: string[], where: string): unknown {
    switch (key) {
      case "entry":
      case "exit":
        return named(value);
      case "context":
        return isUnknown(value) ? {} : value;
      case "states":
        return this.table(value, `states of ${where}`, (state, name) => {
          if (!isUnknown(state)) return this.state(state as ConfigPart, [...path, name]);
          return this.omit(`what is in ${[...path, name].join(".")}`) ?? {};
        });
      case "on":
        return this.table(value, `transitions of ${where}`, (handler) => this.transitions(handler, where) ?? []);
      case "after":
        return this.table(
          this.withNamedKeys(value),
          `transitions of ${where}`,
          (each) => this.transitions(each, where) ?? [],
        );
      case "always":
      case "onDone":
        return this.transitions(value, where);
      case "invoke":
        return [value ?? []].flat().flatMap((invoke) => this.invoke(invoke, where) ?? []);
      default:
        return isUnknown(value) ? undefined : value;
    }
  }

  private withNamedKeys(table: unknown): unknown {
    if (!isPlain(table)) return table;
    return Object.fromEntries(Object.entries(table).map(([key, value]) => [named(key), value]));
  }

  private table(table: unknown, what: string, read: (value: unknown, key: string) => unknown): ConfigPart | undefined {
    if (isUnknown(table)) return this.omit(`the ${what}`);
    if (!isPlain(table)) return undefined;
    const entries = Object.entries(table).filter(([key]) => !isUnknown(key) || this.omit(`some ${what}`));
    return Object.fromEntries(entries.map(([key, value]) => [key, read(value, key)]));
  }

  private transitions(handler: unknown, where: string): unknown {
    if (Array.isArray(handler)) return handler.flatMap((each) => this.transitions(each, where) ?? []);
    const targets = isPlain(handler) ? [handler.target].flat() : [handler];
    if (targets.some(isUnknown)) return this.omit(`some transitions of ${where}`);
    if (!isPlain(handler)) return handler;
    const { guard, actions, ...rest } = handler;
    const known = Object.entries({ ...rest, guard: named(guard), actions: named(actions) });
    return Object.fromEntries(known.filter(([, value]) => value !== undefined && !isUnknown(value)));
  }

  private invoke(invoke: unknown, where: string): ConfigPart | undefined {
    if (!isPlain(invoke)) return this.omit(`what ${where} invokes`);
    const fields = Object.entries(invoke).map(([key, value]) => {
      if (key.startsWith("on")) return [key, this.transitions(value, where)];
      return [key, key === "src" || key === "id" ? named(value) : value];
    });
    return Object.fromEntries(fields);
  }

  private omit(what: string): undefined {
    if (!this.leftOut.includes(what)) this.leftOut.push(what);
    return undefined;
  }
}
