import { CHILDREN_AT_ONCE, pathKey, treeOf, type ValueNode } from "../../values/tree.ts";

/** Where an actor's input lies among a moment's values. */
export function inputPath(address: string): [root: "inputs", address: string] {
  return ["inputs", address];
}

/** Null for an actor that was given none. As with a root, its first children are always there. */
export function inputTree(address: string, input: unknown, opened: Record<string, number>): ValueNode | null {
  if (input === undefined) return null;
  const path = inputPath(address);
  const asked = { ...opened, [pathKey(path)]: Math.max(opened[pathKey(path)] ?? 0, CHILDREN_AT_ONCE) };
  return treeOf({ [address]: input }, path[0], asked).children?.[0] ?? null;
}
