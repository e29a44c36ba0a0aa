// What a recording gives back in place of the parts of a value that it could not keep.

/** A function, a socket, something too large: only its label was kept. */
export class Unkept {
  constructor(
    readonly label: string,
    /** What `toJson` made of the real thing, where that is known. */
    readonly json?: unknown,
  ) {}

  toString(): string {
    return `${this.label}, not kept`;
  }

  toJSON(): unknown {
    return this.json ?? { $unkept: this.label };
  }
}

/** An actor ref. Its address is null where the actor belongs to no part of this run. */
export class ActorLink {
  constructor(
    readonly address: string | null,
    readonly id: string,
  ) {}

  toString(): string {
    return `actor ${this.address ?? this.id}`;
  }

  /** As XState writes an actor ref. */
  toJSON(): unknown {
    return { xstate$$type: 1, id: this.id };
  }
}

const LOOKALIKE = Symbol("lookalike");
const prototypes = new WeakMap<object, Map<string, object>>();

/** Has the value pass for an instance of a class of that name, which has none of the real one's methods. */
export function asLookalike(value: object, className: string): object {
  const base = Object.getPrototypeOf(value);
  const byName = prototypes.get(base) ?? new Map<string, object>();
  prototypes.set(base, byName);
  if (!byName.has(className)) {
    const named = Object.defineProperty(class extends base.constructor {}, "name", { value: className });
    byName.set(className, Object.defineProperty(named.prototype, LOOKALIKE, { value: true }));
  }
  return Object.setPrototypeOf(value, byName.get(className) as object);
}

/** A revived instance of one of the app's classes, errors among them. It has the fields, and fails `instanceof`. */
export function isLookalike(value: unknown): boolean {
  return typeof value === "object" && value !== null && LOOKALIKE in value;
}
