import type { AnyNode } from "acorn";
import { writtenKey } from "../outline/program-index.ts";
import { calleeOf } from "../outline/shape-reader.ts";
import type { SyntaxTree } from "./syntax-tree.ts";

/** Each has its options last. */
const MOUNTS = new Set(["useSmithersMachine", "computeMachineState"]);

/** For a name that is given only one value, that value. */
function resolved(tree: SyntaxTree, node: AnyNode | undefined): AnyNode | undefined {
  if (node?.type !== "Identifier") return node;
  const [only, other] = tree.index.bindingOf(node.name, node)?.values ?? [];
  return only && !other && only.keys.length === 0 && "node" in only.from ? only.from.node : undefined;
}

function idIn(tree: SyntaxTree, options: AnyNode | undefined): string | null {
  if (options?.type !== "ObjectExpression") return null;
  const last = options.properties.findLast((each) => each.type !== "Property" || writtenKey(each) === "id");
  const id = last?.type === "Property" ? resolved(tree, last.value) : undefined;
  return id?.type === "Literal" ? String(id.value) : null;
}

/** The id under which each call mounts a machine, or null where the code computes it. */
export function mountIdsOf(tree: SyntaxTree): (string | null)[] {
  const mounts = tree.index.calls.filter((call) => MOUNTS.has(calleeOf(call).name));
  return mounts.map((call) => idIn(tree, resolved(tree, call.arguments.at(-1))));
}
