import type { AnyNode, TryStatement } from "acorn";
import { isFunction } from "../outline/program-index.ts";
import type { Needs } from "./needs.ts";

const EXIT = /^(Return|Break|Continue)Statement$/;

/**
 * What decides whether `node` runs, from `scope` inwards. A `throw` that nothing catches decides nothing: had it
 * happened, there would be no run.
 */
export function conditions(needs: Needs, node: AnyNode, scope: AnyNode): void {
  const { tree } = needs;
  for (let child = node; child !== scope && child !== tree.root; child = tree.parentOf(child)) {
    const parent = tree.parentOf(child);
    if (isFunction(parent)) {
      const earlier = tree.within(parent).filter(({ type, end }) => type === "ReturnStatement" && end <= node.start);
      for (const exit of earlier) needs.conditions(exit, parent);
      if (parent !== scope) needs.callers(parent);
      return;
    }
    branch(needs, parent, child, node);
  }
}

function branch(needs: Needs, parent: AnyNode, child: AnyNode, node: AnyNode): void {
  switch (parent.type) {
    case "IfStatement":
    case "ConditionalExpression":
      if (child !== parent.test) needs.value(parent.test);
      break;
    case "LogicalExpression":
      if (child === parent.right) needs.value(parent.left);
      break;
    case "SwitchStatement":
      needs.value(parent.discriminant);
      for (const { test } of parent.cases) needs.value(test);
      break;
    case "ForStatement":
    case "WhileStatement":
    case "DoWhileStatement":
    case "ForInStatement":
    case "ForOfStatement":
      needs.value("right" in parent ? parent.right : parent.test);
      for (const inner of needs.tree.within(parent)) if (EXIT.test(inner.type)) needs.conditions(inner, parent);
      break;
    case "TryStatement":
      attempt(needs, parent, child, node);
      break;
  }
}

/** As in `try { execSync("which git"); hasGit = true } catch {}`: whatever may throw is a test. */
function attempt(needs: Needs, { block, handler }: TryStatement, child: AnyNode, node: AnyNode): void {
  if (!handler) return;
  if (child === handler) needs.everything(block);
  if (child !== block) return;
  for (const statement of block.body) if (statement.end <= node.start) needs.everything(statement);
}
