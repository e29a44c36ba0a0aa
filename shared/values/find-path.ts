import { entriesOf, isObject, type Path } from "./entries.ts";

/** The shortest path to a value that passes `test`. */
export function findPath(root: unknown, test: (value: unknown) => boolean): Path | undefined {
  const seen = new Set<unknown>();
  const queue: [Path, unknown][] = [[[], root]];
  for (const [path, value] of queue) {
    if (test(value)) return path;
    if (!isObject(value) || seen.has(value)) continue;
    seen.add(value);
    for (const [key, child] of entriesOf(value)) queue.push([[...path, key], child]);
  }
  return undefined;
}
