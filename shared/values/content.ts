import { type Container, isPlain } from "./entries.ts";

// An object's content is what it holds, one level deep: its items, or its keys and values in turn.

type TypedArray = Uint8Array;

/** `Buffer` has a `slice` of its own, which doesn't copy. */
function copyOfBytes(array: ArrayBufferView): TypedArray {
  return Uint8Array.prototype.slice.call(array);
}

/** Reading an error's `stack` is slow, and a getter is the user's code. */
function fieldsOfInstance(instance: object): unknown[] {
  return Reflect.ownKeys(instance).flatMap((key) => {
    const field = key === "stack" && instance instanceof Error ? {} : Reflect.getOwnPropertyDescriptor(instance, key);
    return field && "value" in field ? [key, field.value] : [];
  });
}

export function contentOf(object: object): ArrayLike<unknown> {
  if (Array.isArray(object)) return object.slice();
  if (object.constructor === Object || isPlain(object)) {
    const content: unknown[] = [];
    for (const key in object) content.push(key, (object as Container)[key]);
    return content;
  }
  if (object instanceof Set) return [...object];
  if (object instanceof Map) return [...object].flat();
  if (object instanceof Date) return [object.getTime()];
  return ArrayBuffer.isView(object) ? copyOfBytes(object) : fieldsOfInstance(object);
}

/** A getter may give a new object each time. */
function isGetter(object: object, key: string): boolean {
  return Object.getOwnPropertyDescriptor(object, key)?.get !== undefined;
}

export function hasContent(object: object, content: ArrayLike<unknown>): boolean {
  if (object.constructor === Object) {
    let at = 0;
    for (const key in object) {
      if (content[at++] !== key) return false;
      if (!Object.is(content[at++], (object as Container)[key]) && !isGetter(object, key)) return false;
    }
    return at === content.length;
  }
  const now = Array.isArray(object) || ArrayBuffer.isView(object) ? (object as unknown[]) : contentOf(object);
  if (now.length !== content.length) return false;
  for (let at = 0; at < now.length; at++) if (!Object.is(now[at], content[at])) return false;
  return true;
}

export function setContent(object: object, content: ArrayLike<unknown>): void {
  if (Array.isArray(object)) {
    object.length = content.length;
    for (let at = 0; at < content.length; at++) object[at] = content[at];
  } else if (ArrayBuffer.isView(object)) {
    (object as TypedArray).set(content as TypedArray);
  } else if (object instanceof Date) {
    object.setTime(content[0] as number);
  } else if (object instanceof Set) {
    object.clear();
    for (let at = 0; at < content.length; at++) object.add(content[at]);
  } else if (object instanceof Map) {
    object.clear();
    for (let at = 0; at < content.length; at += 2) object.set(content[at], content[at + 1]);
  } else {
    setFields(object, content);
  }
}

/** Enumerable keys are made anew, so that they come in the content's order. */
function setFields(object: object, content: ArrayLike<unknown>): void {
  const before = Object.getOwnPropertyDescriptors(object);
  for (const key of Object.keys(object)) Reflect.deleteProperty(object, key);
  for (let at = 0; at < content.length; at += 2) {
    const key = content[at] as string;
    const field = Object.hasOwn(before, key) ? before[key] : { writable: true, enumerable: true, configurable: true };
    Reflect.defineProperty(object, key, "get" in field ? field : { ...field, value: content[at + 1] });
  }
}

/** Another object of the same class, with the same content. */
export function shallowCopy(object: object): object {
  if (Array.isArray(object)) return object.slice();
  if (ArrayBuffer.isView(object)) return copyOfBytes(object);
  let copy: object = {};
  if (object instanceof Set) copy = new Set(object);
  else if (object instanceof Map) copy = new Map(object);
  else if (object instanceof Date) copy = new Date(object.getTime());
  else if (object instanceof RegExp) copy = new RegExp(object);
  else if (object instanceof Error) copy = new Error();
  for (const key of Reflect.ownKeys(object)) {
    const field = Reflect.getOwnPropertyDescriptor(object, key) as PropertyDescriptor;
    Reflect.defineProperty(copy, key, { ...field, configurable: true, ...("value" in field && { writable: true }) });
  }
  return Object.setPrototypeOf(copy, Object.getPrototypeOf(object));
}
