import { isObject, isPlain } from "./entries.ts";
import { remembered } from "./groups.ts";
import { inertName } from "./inert-mark.ts";
import { preview } from "./preview.ts";

// Some values hold state that can't be reached from outside: a private field, a closure's variable, a slot of the
// platform's. Such a value can't be copied, and a change to it can't be undone.

const STATELESS = Symbol.for("foldback.stateless");

/** The platform's classes whose whole content we can read and write. */
const OPEN_CLASSES = /^(Object|Array|Map|Set|Date|RegExp|\w*Error)$/;

/** A private name, the `WeakMap` or helper that stands for one after compiling, or code that doesn't show. */
const HIDING_CODE = /\.#|\.(get|set)\(this\b|private\w*\(this\b|\[native code\]/i;

/** An assignment to a private field or to a part of one, or a call that changes a collection in one. */
const PRIVATE_WRITE =
  /\.#[\w$.[\]]+\s*(\+\+|--|[-+*/|&?]*=(?!=))|(\+\+|--|delete )this\.#|\.#[\w$.]+\.(push|pop|shift|unshift|splice|sort|reverse|add|set|delete|clear)\(/;

const privateWrites = new WeakMap<object, number>();
const hidingPrototypes = new WeakMap<object, boolean>();

/** Marks a function of our own that changes nothing. */
export function stateless<Marked extends object>(marked: Marked): Marked {
  return Object.assign(marked, { [STATELESS]: true });
}

function descriptorsOf(object: object): PropertyDescriptor[] {
  return Reflect.ownKeys(object).map((key) => Reflect.getOwnPropertyDescriptor(object, key) as PropertyDescriptor);
}

function isOpenClass({ constructor: maker }: object): boolean {
  return typeof maker === "function" && OPEN_CLASSES.test(maker.name) && String(maker).includes("[native code]");
}

function classHidesState(prototype: object | null): boolean {
  if (prototype === null) return false;
  return remembered(hidingPrototypes, prototype, () => {
    if (Object.hasOwn(prototype, "constructor") && isOpenClass(prototype)) return false;
    const members = descriptorsOf(prototype).flatMap(({ value, get, set }) => [value, get, set]);
    const hides = members.some((member) => typeof member === "function" && HIDING_CODE.test(String(member)));
    return hides || classHidesState(Object.getPrototypeOf(prototype));
  });
}

/** Errs towards yes. Only the value itself is looked at, and not what it holds. */
export function hidesState(value: unknown): boolean {
  if (typeof value === "function") return inertName(value) === undefined && !(STATELESS in value);
  return isObject(value) && !isPlain(value) && instanceHidesState(value);
}

function instanceHidesState(value: object): boolean {
  if (Array.isArray(value)) return value.constructor.name !== "Array";
  if (ArrayBuffer.isView(value)) return !("length" in value);
  if (classHidesState(Object.getPrototypeOf(value))) return true;
  if (value instanceof Map || value instanceof Set || value instanceof Date) return Object.keys(value).length > 0;
  // A method that the instance owns is bound to it, and would go on changing it from a copy.
  const isMethod = (field: PropertyDescriptor): boolean => typeof field.value === "function";
  return descriptorsOf(value).some(isMethod);
}

/**
 * Has each method that writes to a private field count its calls, which `appearanceOf` then shows. It changes the
 * instance's class, so it is only for code that runs in the sandbox.
 */
export function countPrivateWrites(instance: object): void {
  let owner = Object.getPrototypeOf(instance);
  for (; owner && !isOpenClass(owner); owner = Object.getPrototypeOf(owner)) {
    for (const name of Object.getOwnPropertyNames(owner)) {
      const method = Reflect.getOwnPropertyDescriptor(owner, name)?.value;
      const writes = name !== "constructor" && typeof method === "function" && PRIVATE_WRITE.test(String(method));
      if (!writes) continue;
      owner[name] = function (this: object, ...args: unknown[]): unknown {
        privateWrites.set(this, (privateWrites.get(this) ?? 0) + 1);
        return method.apply(this, args);
      };
    }
  }
}

/** What can be seen of an instance that hides state, through its getters and its public fields, as text. */
export function appearanceOf(instance: object): string {
  const seen: unknown[] = [privateWrites.get(instance)];
  for (
    let owner = Object.getPrototypeOf(instance);
    owner && !isOpenClass(owner);
    owner = Object.getPrototypeOf(owner)
  ) {
    for (const { get } of descriptorsOf(owner)) {
      try {
        if (get) seen.push(get.call(instance));
      } catch {
        // A getter that throws shows nothing.
      }
    }
  }
  seen.push(...descriptorsOf(instance).map(({ value }) => value));
  return seen.map((value) => preview(value, 1000)).join();
}
