// Finds the code that a machine's state can depend on, by working backwards from where machines are made and mounted:
// through the values that go into them, whatever writes to those, and the conditions under which all that runs.
// The sandbox uses it to tell a guess that matters from one that only goes into a prompt or a log.

import type { AnyNode } from "acorn";
import type { CodeSpan, StateSlice } from "../../../shared/sandbox/code-reader.ts";
import { calleeOf } from "../outline/shape-reader.ts";
import { argument, callers } from "./callers.ts";
import { conditions } from "./conditions.ts";
import { mountIdsOf } from "./mount-ids.ts";
import { Needs } from "./needs.ts";
import { childrenOf, type SyntaxTree } from "./syntax-tree.ts";
import { everything, value } from "./values.ts";
import { changes, changesThrough, variable } from "./variables.ts";

const RULES = { value, everything, variable, changes, changesThrough, conditions, callers, argument };
const MAKES_STATE = new Set(["createMachine", "provide", "useSmithersMachine", "defineFold"]);
/** Its first argument is the run, and a replay's own fold takes its place, wherever it is called. */
const FOLDS_FOR_ITSELF = "computeMachineState";

function spanOf({ loc }: AnyNode): CodeSpan {
  const { start, end } = loc as NonNullable<AnyNode["loc"]>;
  return [start.line, start.column + 1, end.line, end.column + 1];
}

/** The largest nodes that have nothing needed in them. */
function apartIn(node: AnyNode, needed: Set<AnyNode>): AnyNode[] {
  const children = childrenOf(node);
  // In `{ limit }` the key and the value are two nodes in one place.
  if (node.type === "Property" && node.shorthand) return [];
  return children.flatMap((child) => (needed.has(child) ? apartIn(child, needed) : [child]));
}

/** `tree` is of the user's own part of a bundle. */
export function stateSliceOf(tree: SyntaxTree): StateSlice {
  const needs = new Needs(tree, RULES);
  for (const call of tree.index.calls) {
    const { name } = calleeOf(call);
    if (name === FOLDS_FOR_ITSELF) for (const given of call.arguments.slice(1)) needs.value(given);
    if (!MAKES_STATE.has(name)) continue;
    needs.value(call);
    needs.conditions(call);
  }
  // Where the machine is made from data, or by a package, any of the code may matter.
  if (needs.nodes.size === 0) needs.everything(tree.root);
  needs.settle();
  const words = [...needs.nodes].flatMap((node) => (node.type === "Identifier" ? [node.name] : []));
  return {
    own: childrenOf(tree.root).map(spanOf),
    apart: apartIn(tree.root, needs.nodes).map(spanOf),
    words: [...new Set(words)],
    mountIds: mountIdsOf(tree),
  };
}
