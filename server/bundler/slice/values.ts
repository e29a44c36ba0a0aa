import type { AnyNode, Function as FunctionNode, ObjectExpression } from "acorn";
import { isFunction, writtenKey } from "../outline/program-index.ts";
import { calleeOf } from "../outline/shape-reader.ts";
import { type Needs, type Part, RESULT } from "./needs.ts";
import { childrenOf, memberKey } from "./syntax-tree.ts";

/** What an expression's value is made from. */
export function value(needs: Needs, node: AnyNode, part: Part): void {
  if (isFunction(node)) {
    functionValue(needs, node, part[0] === RESULT ? part.slice(1) : []);
    return;
  }
  switch (node.type) {
    case "Identifier":
      needs.variable(needs.tree.variableOf(node), part);
      break;
    case "ThisExpression":
      needs.value(needs.tree.variableOf(node) as AnyNode, part);
      break;
    case "MemberExpression": {
      const key = memberKey(node);
      if (key === undefined) needs.value(node.property);
      needs.mark(node.property);
      needs.value(node.object, key === undefined ? [] : [key, ...part]);
      break;
    }
    case "ObjectExpression":
      objectValue(needs, node, part);
      break;
    case "CallExpression":
    case "NewExpression": {
      const givesItsArgument = node.type === "CallExpression" && calleeOf(node).name === "freeze";
      needs.value(node.callee, [RESULT, ...part]);
      for (const argument of node.arguments) needs.value(argument, givesItsArgument ? part : []);
      break;
    }
    case "ClassDeclaration":
    case "ClassExpression":
      needs.everything(node);
      break;
    case "AwaitExpression":
    case "ChainExpression":
    case "ConditionalExpression":
    case "LogicalExpression":
    case "SequenceExpression":
      for (const child of childrenOf(node)) needs.value(child, part);
      break;
    default:
      if (node !== needs.tree.root) for (const child of childrenOf(node)) needs.value(child);
  }
}

function objectValue(needs: Needs, object: ObjectExpression, wanted: Part): void {
  const keys = object.properties.map((property) => (property.type === "Property" ? writtenKey(property) : undefined));
  // A method that the object doesn't write, such as a promise's `then`, may read any property.
  const part = wanted[1] === RESULT && !keys.includes(wanted[0]) ? [] : wanted;
  for (const [index, property] of object.properties.entries()) {
    if (property.type === "SpreadElement") {
      needs.value(property.argument, part);
    } else if (part.length === 0 || keys[index] === undefined || keys[index] === part[0]) {
      if (property.computed) needs.value(property.key);
      needs.value(property.value, property.kind === "get" ? [] : part.slice(1));
    }
  }
  // What its methods do to `this`.
  needs.changes(object, part);
}

/** A function counts by what it returns and by what it does to its arguments, so its logging doesn't. */
function functionValue(needs: Needs, node: AnyNode & FunctionNode, part: Part): void {
  const { tree } = needs;
  if (node.body.type !== "BlockStatement") needs.value(node.body, part);
  for (const inner of tree.within(node)) {
    if (inner.type !== "ReturnStatement" && inner.type !== "YieldExpression") continue;
    needs.value(inner.argument, inner.type === "ReturnStatement" ? part : []);
    needs.conditions(inner, node);
  }
  for (const parameter of node.params.flatMap((pattern) => tree.variablesIn(pattern))) {
    for (const mention of tree.mentionsOf(parameter)) {
      const { whole } = tree.chainFrom(mention);
      const use = tree.parentOf(whole);
      // As in `resolve(found)`, `enqueue.assign(…)` and `exports.limit = …`.
      const isCalled = use.type === "CallExpression" && use.callee === whole && !isNeededOnlyAsValue(needs, use);
      const isChanged = use.type === "AssignmentExpression" && use.left === whole;
      if (!isCalled && !isChanged) continue;
      needs.value(use);
      needs.conditions(use, node);
    }
  }
}

function isNeededOnlyAsValue({ tree }: Needs, call: AnyNode): boolean {
  return ["VariableDeclarator", "Property", "MemberExpression"].includes(tree.parentOf(call).type);
}

/** Also follows the project's functions that the code calls, as any of their statements may throw. */
export function everything(needs: Needs, node: AnyNode): void {
  const { tree } = needs;
  if (node.type === "Identifier" && tree.isMention(node)) {
    needs.value(node);
    for (const called of tree.functionsNamedBy(node)) needs.everything(called);
  }
  for (const child of childrenOf(node)) needs.everything(child);
}
