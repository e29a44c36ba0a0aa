import { type Container, isObject } from "./entries.ts";
import { JSON_TAGS, type Tags, untag } from "./json.ts";
import { ERROR_CLASSES } from "./kinds.ts";
import { ActorLink, asLookalike, Unkept } from "./unkept.ts";

interface KeptError {
  base: string;
  name: string;
  message: unknown;
  fields: unknown;
  /** `cause` and `errors`, where they are not enumerable. */
  hidden: Container;
}

const TYPED_ARRAY = /^(Big)?(Int|Uint|Float)\d+(Clamped)?Array$/;

const globals = globalThis as unknown as Container;

function define(target: object, key: string, value: unknown, enumerable: boolean): void {
  Object.defineProperty(target, key, { value, enumerable, writable: true, configurable: true });
}

function newError(base: string, name: string): Error {
  if (base === "DOMException") return new DOMException("", name);
  if (base === "AggregateError") return new AggregateError([]);
  return new (globals[ERROR_CLASSES.includes(base) ? base : "Error"] as ErrorConstructor)();
}

function reviveError({ base, name, message, fields, hidden }: KeptError, inner: (part: unknown) => unknown): Error {
  const error = newError(base, name);
  for (const [key, value] of Object.entries(inner(fields) as Container)) define(error, key, value, true);
  const unlisted = { ...hidden, message, ...(name !== error.name && { name }) };
  for (const [key, value] of Object.entries(unlisted)) {
    if (!Object.prototype.propertyIsEnumerable.call(error, key)) define(error, key, inner(value), false);
  }
  // The stack is not kept, and that of this call would mislead.
  if (!Object.keys(error).includes("stack")) define(error, "stack", `${name}: ${error.message}`, false);
  return error;
}

export const KEPT_TAGS: Tags = {
  ...JSON_TAGS,
  $url: (href: string) => new URL(href),
  $typed: ([name, items]: [string, unknown[]], inner) => {
    const kind = TYPED_ARRAY.test(name) && (globals[name] as ArrayConstructor | undefined);
    return kind ? kind.from(items.map(inner)) : new Unkept(`${name}(${items.length})`);
  },
  $exception: reviveError,
  // The content's prototype is changed, so it must not be a value that is shared.
  $instance: ([name, content]: [string, unknown], inner) =>
    asLookalike(untag(content, KEPT_TAGS, inner) as object, name),
  $unkept: ([label, json]: [string, unknown]) => new Unkept(label, json),
  $actor: ([address, id]: [string | null, string]) => new ActorLink(address, id),
};

/**
 * Reverses `keep`. Parts of kept values that are the same object, as `applyPatch` leaves them, are revived once for
 * each `memo`, so the results share them too. A tag whose content is damaged becomes a stub.
 */
export function revive(kept: unknown, memo?: WeakMap<object, unknown>): unknown {
  function inner(part: unknown): unknown {
    if (!isObject(part)) return part;
    const known = memo?.get(part);
    if (known !== undefined) return known;
    let value: unknown;
    try {
      value = untag(part, KEPT_TAGS, inner);
    } catch {
      value = new Unkept("unreadable value");
    }
    memo?.set(part, value);
    return value;
  }
  return inner(kept);
}
