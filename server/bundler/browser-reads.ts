import { BROWSER_GLOBALS, BROWSER_PREFIX } from "../../shared/values/browser-globals.ts";
import { declaredBy, handedIn } from "./declared-names.ts";
import type { Prefix } from "./edits.ts";
import type { SyntaxTree } from "./slice/syntax-tree.ts";

/**
 * Turns the user's reads of `window` and the like into reads of inert values. `typeof window` is left alone, so code
 * that can do without a browser takes the way that it takes in Node.
 */
export function browserReads(tree: SyntaxTree): Prefix[] {
  const mentioned = BROWSER_GLOBALS.filter((name) => tree.mentionsOf(name).length > 0);
  if (mentioned.length === 0) return [];
  // Where a bundle reads a global, esbuild renames each variable of that name. So a name that is declared is no global.
  const declared = new Set(tree.allUnder(tree.root).flatMap((node) => [...declaredBy(node), ...handedIn(node)]));
  const mentions = mentioned.filter((name) => !declared.has(name)).flatMap((name) => tree.mentionsOf(name));
  return mentions.flatMap((mention): Prefix[] => {
    const parent = tree.parentOf(mention);
    if (parent.type === "UnaryExpression" && parent.operator === "typeof") return [];
    const isShorthand = parent.type === "Property" && parent.shorthand;
    return [[mention, isShorthand ? `${tree.variableOf(mention)}: ${BROWSER_PREFIX}` : BROWSER_PREFIX]];
  });
}
