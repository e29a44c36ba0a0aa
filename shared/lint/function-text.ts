import { type AnyNode, type Function as FunctionNode, type ObjectExpression, parseExpressionAt } from "acorn";
import { isObject } from "../values/entries.ts";

/** The properties that a function takes from its first argument. */
export interface ArgumentReads {
  keys: Set<string>;
  /** The argument is also used in a way that the text doesn't settle, such as being passed on. */
  more: boolean;
}

/** One use of a variable. */
interface VariableUse {
  node: AnyNode;
  parent: AnyNode;
}

/** A function is parsed apart from its module and its class, so whatever those would allow is allowed. */
const SYNTAX = {
  ecmaVersion: "latest",
  allowImportExportEverywhere: true,
  allowSuperOutsideMethod: true,
  checkPrivateFields: false,
} as const;

function parseExpression(code: string): AnyNode | undefined {
  try {
    return parseExpressionAt(code, 0, SYNTAX);
  } catch {
    return undefined;
  }
}

function isFunction(node: AnyNode | undefined): node is AnyNode & FunctionNode {
  return node !== undefined && "params" in node;
}

/** Takes an arrow, a function or a method. Undefined for a native or bound function, which shows no code. */
function parseFunction(code: string): FunctionNode | undefined {
  const expression = parseExpression(code);
  if (isFunction(expression)) return expression;
  const [method] = (parseExpression(`{${code}\n}`) as ObjectExpression | undefined)?.properties ?? [];
  return method?.type === "Property" && isFunction(method.value) ? method.value : undefined;
}

/** The name of a property that is written out, in a literal, a pattern or an access. Otherwise null. */
function keyOf(node: AnyNode): string | null {
  if (node.type !== "Property" && node.type !== "MemberExpression") return null;
  const key = node.type === "Property" ? node.key : node.property;
  if (key.type === "Literal") return String(key.value);
  return key.type === "Identifier" && !node.computed ? key.name : null;
}

/** A node's children, without the names of properties. */
function childrenOf(node: AnyNode): AnyNode[] {
  const isNamed = "computed" in node && !node.computed;
  const fields = Object.entries(node).filter(([field]) => !isNamed || (field !== "key" && field !== "property"));
  return fields.flatMap(([, value]) => value).filter((value) => isObject(value) && "type" in value) as AnyNode[];
}

/** The uses of a variable below `parent`, leaving out inner functions that have a parameter of that name. */
function usesOf(name: string, parent: AnyNode, nodes = childrenOf(parent)): VariableUse[] {
  return nodes.flatMap((node) => {
    if (node.type === "Identifier") return node.name === name ? [{ node, parent }] : [];
    const isShadowed = isFunction(node) && usesOf(name, node, node.params).length > 0;
    return isShadowed ? [] : usesOf(name, node);
  });
}

/** The pattern that a use is taken apart by, as in `const { a } = use`. */
function patternAround({ node, parent }: VariableUse): AnyNode | undefined {
  if (parent.type === "VariableDeclarator" && parent.init === node) return parent.id;
  if (parent.type === "AssignmentExpression" && parent.right === node) return parent.left;
  return undefined;
}

export function readsOf(code: string): ArgumentReads {
  const parsed = parseFunction(code);
  if (!parsed) return { keys: new Set(), more: true };
  const usesInBody = (name: string): VariableUse[] => usesOf(name, parsed as AnyNode, [parsed.body]);
  const reads = { keys: new Set<string>(), more: usesInBody("arguments").length > 0 };

  /** Follows a name or a pattern that is bound to the argument. */
  function follow(binding: AnyNode): void {
    if (binding.type === "AssignmentPattern") follow(binding.left);
    else if (binding.type === "ObjectPattern") binding.properties.forEach(followProperty);
    else if (binding.type === "Identifier") usesAfter(binding).forEach(followUse);
    else reads.more = true;
  }

  function usesAfter(binding: AnyNode & { name: string }): VariableUse[] {
    return usesInBody(binding.name).filter(({ node }) => node.start > binding.start);
  }

  function followProperty(property: AnyNode): void {
    const key = keyOf(property);
    if (property.type === "RestElement") {
      follow(property.argument);
    } else if (property.type !== "Property" || key === null) {
      reads.more = true;
    } else {
      const local = property.value.type === "AssignmentPattern" ? property.value.left : property.value;
      const isUnused = local.type === "Identifier" && usesAfter(local).length === 0;
      if (!isUnused) reads.keys.add(key);
    }
  }

  function followUse(use: VariableUse): void {
    const { node, parent } = use;
    const key = parent.type === "MemberExpression" && parent.object === node ? keyOf(parent) : null;
    const pattern = patternAround(use);
    if (key !== null) reads.keys.add(key);
    else if (pattern?.type === "ObjectPattern") follow(pattern);
    else reads.more = true;
  }

  if (parsed.params.length > 0) follow(parsed.params[0]);
  return reads;
}

function returnedBy({ body }: FunctionNode): AnyNode | null | undefined {
  if (body.type !== "BlockStatement") return body;
  const [first] = body.body;
  return first?.type === "ReturnStatement" ? first.argument : undefined;
}

/** The keys of the object that a function returns, where all of its body is one object literal. Otherwise null. */
export function returnedKeys(code: string): string[] | null {
  const parsed = parseFunction(code);
  const returned = parsed && returnedBy(parsed);
  if (returned?.type !== "ObjectExpression") return null;
  const keys = returned.properties.map(keyOf);
  return keys.every((key) => key !== null) ? keys : null;
}
