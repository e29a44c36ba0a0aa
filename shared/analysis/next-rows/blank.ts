import { type Container, isPlain } from "../../values/entries.ts";

const DEEPEST = 5;
/** A method tells the kind of value that it is called on. One that strings and lists share counts as a string's. */
const KINDS: unknown[] = ["", [], 0];
/** The signs of a value's kind, the surest last. Any value can be converted, and a list has a string's methods too. */
const SIGNS = ["converted", "measured", "replacing", "called", "listed"] as const;

/**
 * A value that nobody has given yet. The user's code is run on its `standIn`, which has every field, and `sample` then
 * shows the shape that the code took it to have.
 */
export class Blank {
  readonly standIn: Container;
  /** Whether all its fields were taken at once, as by a spread, so that their names are unknown. */
  isTakenWhole = false;
  private readonly fields = new Map<string, Blank>();
  /** A value of the kind that it was used as. */
  private kind: unknown;
  private sureness = -1;

  /** The stand-in gives its `known` fields as they are. `onRead` hears whenever another is read. */
  constructor(
    private readonly onRead: () => void,
    known: Container = {},
    private readonly depth = 0,
    /** What calling it does, where it may be a method of its owner. */
    call?: (args: unknown[]) => unknown,
  ) {
    this.standIn = new Proxy(call ? () => {} : known, {
      get: (_, key) => (key in known ? known[key as string] : this.read(key)),
      has: (_, key) => key in known || (typeof key === "string" && this.read(key) !== undefined),
      apply: (_, _this, args) => call?.(args),
      ownKeys: () => {
        this.isTakenWhole = true;
        return Reflect.ownKeys(known);
      },
    }) as Container;
  }

  get isUsed(): boolean {
    return this.fields.size > 0 || this.isTakenWhole || this.kind !== undefined;
  }

  /** Where `later` is a part of it and has taken the place of `earlier`, that part is likely of the same kind. */
  noteReplacement(earlier: unknown, later: unknown): void {
    if (later !== this.standIn) {
      for (const field of this.fields.values()) field.noteReplacement(earlier, later);
    } else if (["number", "boolean", "string"].includes(typeof earlier)) {
      this.usedAs(earlier, "replacing");
    } else if (Array.isArray(earlier) || isPlain(earlier)) {
      this.usedAs(Array.isArray(earlier) ? [] : {}, "replacing");
    }
  }

  /** `usual` fills in for the parts whose use says nothing about them. */
  sample(usual?: unknown): unknown {
    const usualFields = isPlain(usual) ? usual : {};
    const isRecord = this.fields.size > 0 || Object.keys(usualFields).length > 0;
    if (!isRecord) return this.kind ?? (this.isTakenWhole ? {} : (usual ?? ""));
    const fields = Array.from(this.fields, ([key, field]) => [key, field.sample(usualFields[key])] as const);
    const isList = this.depth > 0 && fields.length > 0 && fields.every(([key]) => /^\d+$/.test(key));
    if (isList) return fields.map(([, sample]) => sample);
    return { ...usualFields, ...Object.fromEntries(fields) };
  }

  private read(key: string | symbol): unknown {
    if (key === Symbol.toPrimitive) return (hint: string) => this.usedAs(hint === "string" ? "" : 0, "converted");
    if (key === Symbol.iterator) return () => this.usedAs([], "listed").values();
    if (key === "toJSON") return () => null;
    if (typeof key === "symbol" || this.depth === DEEPEST) return undefined;
    this.onRead();
    if (key === "length" && this.depth > 0) return this.usedAs("", "measured").length;
    return this.field(key).standIn;
  }

  private field(key: string): Blank {
    const owner = KINDS.find((kind) => typeof Object(kind)[key] === "function");
    const callMethod = (args: unknown[]): unknown => {
      this.fields.delete(key);
      const value = Array.isArray(owner) ? this.usedAs([], "listed") : this.usedAs(owner, "called");
      return Object(value)[key](...args);
    };
    const call = owner === undefined ? undefined : callMethod;
    const field = this.fields.get(key) ?? new Blank(this.onRead, {}, this.depth + 1, call);
    this.fields.set(key, field);
    return field;
  }

  private usedAs<Kind>(kind: Kind, sign: (typeof SIGNS)[number]): Kind {
    const sureness = SIGNS.indexOf(sign);
    if (sureness > this.sureness) [this.kind, this.sureness] = [structuredClone(kind), sureness];
    return kind;
  }
}
