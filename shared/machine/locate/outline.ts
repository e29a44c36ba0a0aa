import { fits, type Pattern } from "../../values/pattern.ts";

/** What can be read from the user's own files without running them, as JSON data. */
export interface Outline {
  /** `path` is relative to the project's root. Header values are masked in `text`. */
  files: { path: string; text: string }[];
  /** Everything else refers to these by index, so a shared constant is held once. */
  shapes: Shape[];
  /** What may be a machine's definition, the arguments of `createMachine` first. `setup` is what it was called on. */
  definitions: { shape: number; setup?: number }[];
  /** The options of each call that gives a machine its sources. */
  mounts: ShapeUse[];
  /** Every function, by the hash of its text in the bundle. */
  functions: (Spot & { hash: number })[];
}

export interface Spot {
  /** An index into `files`. */
  file: number;
  line: number;
}

/** Where a value is used. Its shape may be defined elsewhere. */
export interface ShapeUse extends Spot {
  shape: number;
}

export interface Field extends ShapeUse {
  key: Pattern;
  /** Its value is an object or a literal that is written right there, and not in a constant or a spread. */
  inline?: boolean;
}

/** An expression, as far as it is known. One that has only a spot could be anything. */
export interface Shape extends Spot {
  /** Of two fields with one key, the later holds. */
  fields?: Field[];
  /** `many` stands for any number of items. */
  items?: (ShapeUse & { many?: true })[];
  /** A string, number or boolean. */
  text?: Pattern;
  /** The hash of a function's text. */
  hash?: number;
  /** A call into a package, with the shapes of its receiver and arguments. */
  call?: { name: string; inputs: number[] };
}

/** A key that is written out beats a computed one. */
export function fieldOf({ fields }: Shape, key: string): Field | undefined {
  return (
    fields?.findLast((field) => field.key.length === 1 && field.key[0] === key) ??
    fields?.findLast((field) => fits(field.key, key))
  );
}

/** Past a spread of unknown length, an item can only be told by `count`, the real list's length. */
export function itemOf({ items = [] }: Shape, index: number, count?: number): ShapeUse | undefined {
  const first = items.findIndex(({ many }) => many);
  if (first < 0 || index < first) return items[index];
  const last = items.findLastIndex(({ many }) => many);
  if (count !== undefined && count - index < items.length - last) return items.at(index - count);
  return first === last && (count !== undefined || last === items.length - 1) ? items[first] : undefined;
}
