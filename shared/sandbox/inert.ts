import { isPlain } from "../values/entries.ts";
import { FoldbackError } from "../values/error.ts";
import { INERT, INERT_CLOSE, INERT_OPEN } from "../values/inert-mark.ts";

export interface InertListener {
  /** Whether a mapper or a machine's callback is running, which may use no inert value. */
  isFolding(): boolean;
  called(name: string): void;
  /** The code has got hold of something that a replay can't know, without a call. */
  read(name: string): void;
  /** React is using the value as a component. Undefined outside a render. */
  asComponent(name: string, props: Record<string, unknown>): { element: unknown } | undefined;
}

const LONGEST_NAME = 120;

/** The prototypes that give an inert value for every name. */
const rests = new WeakSet<object>();

export function refuseInFold(name: string, listener: InertListener): void {
  if (!listener.isFolding()) return;
  throw new FoldbackError(
    "INERT_VALUE",
    `it uses ${name}, which is inert in a replay. Pass the value in the run's input or a task's output.`,
  );
}

/** A value that can be read, called and constructed without end, and does nothing. A fold may not use one. */
export function inert(name: string, listener: InertListener): never {
  const derived = (suffix: string): never => inert(name.length > LONGEST_NAME ? name : name + suffix, listener);
  const call = (): never => {
    refuseInFold(name, listener);
    listener.called(`${name}()`);
    return derived("()");
  };
  const text = (): string => {
    refuseInFold(name, listener);
    return INERT_OPEN + name + INERT_CLOSE;
  };
  const assigned = new Map<PropertyKey, unknown>();

  function target(): void {}

  return new Proxy(target, {
    get(_, key) {
      if (assigned.has(key)) return assigned.get(key);
      if (key === INERT) return name;
      if (key === "prototype") return target.prototype;
      if (key === Symbol.toPrimitive || key === "toJSON") return text;
      if (key === Symbol.hasInstance) return () => false;
      if (key === Symbol.iterator || key === Symbol.asyncIterator) {
        // Enough items for `const [a, b] = …`, and an end for `for … of`.
        return () => {
          refuseInFold(name, listener);
          return [derived("[0]"), derived("[1]")].values();
        };
      }
      // With a `then`, awaiting it would never end.
      if (typeof key === "symbol" || key === "then") return undefined;
      if (key !== "__esModule") listener.read(`${name}.${key}`);
      return derived(`.${key}`);
    },
    set(_, key, value) {
      assigned.set(key, value);
      return true;
    },
    apply(_, __, args) {
      const byReact = args.length === 2 && isPlain(args[0]) && args[1] === undefined;
      const rendered = byReact ? listener.asComponent(name, args[0]) : undefined;
      return rendered ? rendered.element : call();
    },
    construct: call,
    getPrototypeOf: () => restOf(name, listener),
  }) as never;
}

function restOf(name: string, listener: InertListener): object {
  const get = (base: object, key: string | symbol): unknown => {
    if (typeof key === "symbol" || key === "then" || key === "__esModule") return undefined;
    if (key in base) return Reflect.get(base, key);
    const whole = key === "default" ? name : `${name}.${key}`;
    listener.read(whole);
    return inert(whole, listener);
  };
  const rest = new Proxy({}, { get });
  rests.add(rest);
  return rest;
}

/** An object with the `known` properties, on which every other name is inert. */
export function withInertRest<Known extends object>(name: string, known: Known, listener: InertListener): Known {
  // A bundler's import helper copies own properties and keeps the prototype, so that is where the rest must live.
  return Object.create(restOf(name, listener), Object.getOwnPropertyDescriptors(known));
}

/** The same for a module that is a function or a class. Only its imported names can be inert, as it has subclasses. */
export function withInertImports<Known extends object>(name: string, known: Known, listener: InertListener): Known {
  const rest = restOf(name, listener);
  return new Proxy(known, { getPrototypeOf: () => rest });
}

/** Where `from` gives an inert value for every name that it lacks, makes `to` do the same. */
export function shareInertRest(to: object, from: object): void {
  const rest = Object.getPrototypeOf(from);
  if (rests.has(rest)) Object.setPrototypeOf(to, rest);
}
