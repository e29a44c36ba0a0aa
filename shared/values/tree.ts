import { entriesOf, isLeaf, isObject, type Key, type Path } from "./entries.ts";
import { plural, preview, sizeOf } from "./preview.ts";
import { startOf } from "./text-cuts.ts";
import { ActorLink, Unkept } from "./unkept.ts";

/** A value as far as the user has opened it. */
export interface ValueNode {
  key: Key;
  preview: string;
  type: "string" | "number" | "other" | "container" | "cycle" | "stub";
  /** For a reference to an actor of the run: its address. */
  actor?: string;
  /** For a string that needs more than a line: its start, and how many characters follow that. */
  prose?: { text: string; omitted: number };
  /** A container's entries. */
  size: number;
  children?: ValueNode[];
  /** The seq of the row that last changed it; -1 where none has. */
  setAt?: number;
}

/** How many children to show of each opened value, by `pathKey`. `all` opens everything that fits an export. */
export type Opened = Record<string, number> | "all";

export const CHILDREN_AT_ONCE = 100;
const LONGEST_IN_LINE = 40;
const PROSE_CHARACTERS = 400;
const PROSE_LINES = 8;
const WIDTH = 120;
const MOST_NODES = 3000;

export function pathKey(path: Path): string {
  return JSON.stringify(path);
}

function stringNode(key: Key, value: string): ValueNode {
  const fitsLine = value.length <= LONGEST_IN_LINE && !value.includes("\n");
  if (fitsLine) return { key, preview: preview(value), type: "string", size: 0 };
  const text = startOf(value, PROSE_CHARACTERS).split("\n", PROSE_LINES).join("\n");
  const prose = { text, omitted: value.length - text.length };
  return { key, preview: plural(value.length, "character"), type: "string", size: 0, prose };
}

/** `path` starts with the name of the root, such as `context`. The root's first children are always there. */
export function treeOf(root: unknown, name: string, opened: Opened): ValueNode {
  const ancestors: unknown[] = [];
  let room = MOST_NODES;

  function nodeOf(value: unknown, path: Path): ValueNode {
    const key = path[path.length - 1];
    if (ancestors.includes(value)) return { key, preview: "the same object, in a cycle", type: "cycle", size: 0 };
    if (value instanceof Unkept) return { key, preview: preview(value, WIDTH), type: "stub", size: 0 };
    if (value instanceof ActorLink && value.address !== null) {
      return { key, preview: preview(value, WIDTH), type: "other", size: 0, actor: value.address };
    }
    if (typeof value === "string") return stringNode(key, value);
    const size = sizeOf(value);
    const type = typeof value === "number" ? "number" : "other";
    const isContainer = isObject(value) && !isLeaf(value);
    const node: ValueNode = { key, preview: preview(value, WIDTH), type: isContainer ? "container" : type, size };
    const asked = opened === "all" ? Math.min(room, CHILDREN_AT_ONCE) : (opened[pathKey(path)] ?? 0);
    const shown = Math.min(size, path.length === 1 ? Math.max(asked, CHILDREN_AT_ONCE) : asked);
    if (shown <= 0) return node;
    room -= shown;
    ancestors.push(value);
    const entries = entriesOf(Array.isArray(value) ? value.slice(0, shown) : value).slice(0, shown);
    node.children = entries.map(([childKey, child]) => nodeOf(child, [...path, childKey]));
    ancestors.pop();
    return node;
  }

  return nodeOf(root, [name]);
}
