import type { AnyNode } from "acorn";
import { runsLater } from "../outline/program-index.ts";
import { calleeOf } from "../outline/shape-reader.ts";
import type { SyntaxTree } from "./syntax-tree.ts";
import { CHANGING_METHOD } from "./variables.ts";

/** Methods that change an argument, a date, an iterator, a pattern or an actor, or that may stand for any other. */
const MAY_CHANGE = /^(assign|copyWithin|(set|define|delete)[A-Z]\w*|next|exec|test|send|emit|call|apply|bind|)$/;

function writes(node: AnyNode): boolean {
  if (node.type === "AssignmentExpression" || node.type === "UpdateExpression") return true;
  if (node.type === "UnaryExpression") return node.operator === "delete";
  if (node.type === "YieldExpression") return true;
  if (node.type !== "CallExpression") return false;
  const { name, receiver } = calleeOf(node);
  const isOfModule = receiver?.type === "Identifier" && receiver.name.startsWith("import_");
  return receiver !== undefined && !isOfModule && (CHANGING_METHOD.test(name) || MAY_CHANGE.test(name));
}

/** False only where no function or class writes to anything, so that no call can leave a mark for a later one. */
export function mayRemember(tree: SyntaxTree): boolean {
  return tree.allUnder(tree.root).some((node) => writes(node) && tree.ancestorsOf(node).some(runsLater));
}
