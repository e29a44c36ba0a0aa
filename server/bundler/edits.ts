import type { AnyNode } from "acorn";

/** A text to put before a node of a bundle's own code. */
export type Prefix = [node: AnyNode, text: string];

/** No line moves, so the bundle's source map still gives the right ones. */
export function withPrefixes(code: string, prefixes: Prefix[]): string {
  const lines = code.split("\n");
  for (const [{ loc }, text] of prefixes.toSorted(([a], [b]) => b.start - a.start)) {
    const { line, column } = (loc as NonNullable<AnyNode["loc"]>).start;
    lines[line - 1] = lines[line - 1].slice(0, column) + text + lines[line - 1].slice(column);
  }
  return lines.join("\n");
}
