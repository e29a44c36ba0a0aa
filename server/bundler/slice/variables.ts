import type { AnyNode, CallExpression } from "acorn";
import { isFunction, writtenKey } from "../outline/program-index.ts";
import { calleeOf } from "../outline/shape-reader.ts";
import { callsOf, isElement } from "./callers.ts";
import type { Needs, Part } from "./needs.ts";
import type { MemberChain, Variable } from "./syntax-tree.ts";

/** These change their object even where their result is used. */
export const CHANGING_METHOD = /^(push|unshift|pop|shift|splice|sort|reverse|fill|set|add|delete|clear)$/;
/** These give something that their object holds. */
const PICKING_METHOD = /^(at|find|findLast|get)$/;
const GIVES_ITS_OPERAND = /^(Await|Chain|Conditional|Logical)Expression$/;
/** These change their first argument. */
const CHANGING_FUNCTION = /^(Object|Reflect)\.(assign|set|definePropert(y|ies))$/;
/** The bundler's name for a stand-in or a CommonJS package. Calling `fs.mkdirSync` doesn't change `fs`. */
const MODULE_NAME = /^import_/;

/** One mention of a variable, as something that may write to it. */
interface Use extends MemberChain {
  /** What is needed of `whole`. */
  part: Part;
  /** The code that is known to run where the variable is read. */
  scope: AnyNode;
}

/** Everything that gives a variable its value, or changes that. */
export function variable(needs: Needs, subject: Variable, part: Part): void {
  const { tree } = needs;
  const scope = typeof subject === "object" && "scope" in subject ? subject.scope : tree.root;
  for (const mention of tree.mentionsOf(subject)) {
    const use = possibleWrite(needs, mention, part, scope);
    if (!use) continue;
    assignment(needs, use.whole, use.part, scope);
    const isModule = mention.type === "Identifier" && MODULE_NAME.test(mention.name);
    const isGlobal = typeof subject === "string" && /^(process|globalThis|console|Bun|[A-Z]\w+)$/.test(subject);
    if (!isModule && !isGlobal) change(needs, use);
  }
}

export function changes(needs: Needs, subject: Variable, part: Part): void {
  for (const mention of needs.tree.mentionsOf(subject)) changesThrough(needs, mention, part);
}

export function changesThrough(needs: Needs, expression: AnyNode, part: Part): void {
  const use = possibleWrite(needs, expression, part, needs.tree.root);
  if (!use) return;
  if (use.keys.length > 0) assignment(needs, use.whole, use.part, use.scope);
  change(needs, use);
}

/** Undefined where the mention is about another property than the needed one. */
function possibleWrite({ tree }: Needs, mention: AnyNode, part: Part, scope: AnyNode): Use | undefined {
  const { whole, keys } = tree.chainFrom(mention);
  const parent = tree.parentOf(whole);
  const isMethod = parent.type === "CallExpression" && parent.callee === whole;
  const reached = isMethod ? keys.slice(0, -1) : keys;
  const isElsewhere = reached.some((key, index) => key !== undefined && index < part.length && key !== part[index]);
  return isElsewhere ? undefined : { whole, keys, part: part.slice(keys.length), scope };
}

/** Where `target` is the left side of something, needs the right side. */
function assignment(needs: Needs, target: AnyNode, part: Part, scope: AnyNode): void {
  const parent = needs.tree.parentOf(target);
  const outer = (node: AnyNode, outerPart: Part): void => {
    markName(needs, target);
    assignment(needs, node, outerPart, scope);
  };
  const from = (source: AnyNode | null | undefined, sourcePart: Part): void => {
    markName(needs, target);
    needs.value(source, sourcePart);
    needs.conditions(target, scope);
  };
  if ("id" in parent && parent.id === target) {
    if (parent.type !== "VariableDeclarator") needs.value(parent, part);
    else if (parent.init) from(parent.init, part);
    else assignment(needs, needs.tree.parentOf(parent), part, scope);
  } else if (isFunction(parent)) {
    const index = (parent.params as AnyNode[]).indexOf(target);
    if (index >= 0) needs.parameter(parent, index, part);
  } else if (parent.type === "Property") {
    const pattern = needs.tree.parentOf(parent);
    if (pattern.type !== "ObjectPattern" || parent.value !== target) return;
    const key = writtenKey(parent);
    if (key === undefined) needs.value(parent.key);
    needs.mark(parent.key);
    outer(pattern, key === undefined ? [] : [key, ...part]);
  } else if (parent.type === "AssignmentPattern" && parent.left === target) {
    needs.value(parent.right, part);
    outer(parent, part);
  } else if (parent.type === "AssignmentExpression" && parent.left === target) {
    from(parent.right, part);
  } else if ((parent.type === "ForOfStatement" || parent.type === "ForInStatement") && parent.left === target) {
    from(parent.right, []);
  } else if (["ArrayPattern", "ObjectPattern", "RestElement"].includes(parent.type)) {
    outer(parent, []);
  } else if (parent.type === "UpdateExpression" || ("operator" in parent && parent.operator === "delete")) {
    from(undefined, []);
  }
}

/** Marks the left side itself, but not the other names of a pattern. */
function markName(needs: Needs, target: AnyNode): void {
  needs.mark(target);
  if (target.type !== "MemberExpression") return;
  if (target.computed) needs.value(target.property);
  needs.mark(target.property);
  markName(needs, target.object);
}

/** Where the object is changed in place, here or under another name, needs that. */
function change(needs: Needs, use: Use): void {
  const { tree } = needs;
  const parent = tree.parentOf(use.whole);
  if (parent.type === "CallExpression") {
    changeByCall(needs, parent, use);
  } else if (parent.type === "VariableDeclarator" && parent.init === use.whole) {
    const part = parent.id.type === "Identifier" ? use.part : [];
    for (const alias of tree.variablesIn(parent.id)) needs.changes(alias, part);
  } else if (parent.type === "ForOfStatement" && parent.right === use.whole) {
    for (const item of tree.variablesIn(parent.left)) needs.changes(item, []);
  } else if (parent.type === "AssignmentExpression" && parent.right === use.whole) {
    if (parent.left.type === "Identifier") needs.changes(tree.variableOf(parent.left), use.part);
  } else {
    handedOn(needs, parent, use);
  }
}

/** Follows the object into an expression that gives it, or a literal that holds it. */
function handedOn(needs: Needs, parent: AnyNode, { whole, part }: Use): void {
  const { tree } = needs;
  if (GIVES_ITS_OPERAND.test(parent.type)) {
    if (!("test" in parent && parent.test === whole)) needs.changesThrough(parent, part);
  } else if (parent.type === "ArrayExpression") {
    needs.changesThrough(parent, [String((parent.elements as AnyNode[]).indexOf(whole)), ...part]);
  } else if (parent.type === "Property" && parent.value === whole) {
    const key = writtenKey(parent);
    const holder = tree.parentOf(parent);
    if (holder.type === "ObjectExpression") needs.changesThrough(holder, key === undefined ? [] : [key, ...part]);
  } else if (parent.type === "ReturnStatement" || (isFunction(parent) && parent.body === whole)) {
    let giver: AnyNode = parent;
    while (!isFunction(giver) && giver !== tree.root) giver = tree.parentOf(giver);
    for (const call of callsOf(tree, giver)) needs.changesThrough(call, part);
  }
}

function changeByCall(needs: Needs, call: CallExpression, { whole, keys, part, scope }: Use): void {
  const { tree } = needs;
  const { name, receiver } = calleeOf(call);
  const index = (call.arguments as AnyNode[]).indexOf(whole);
  const isResultUnused = /^(Expression|Await)/.test(tree.parentOf(call).type);
  const isMethod = index < 0 && keys.length > 0;
  const byMethod = isMethod && (isResultUnused || CHANGING_METHOD.test(name) || tree.classMethods.has(name));
  if (isMethod && PICKING_METHOD.test(name)) needs.changesThrough(call, []);
  const byFunction =
    index === 0 && receiver?.type === "Identifier" && CHANGING_FUNCTION.test(`${receiver.name}.${name}`);
  if (byMethod || byFunction) {
    needs.value(call);
    needs.conditions(call, scope);
  }
  // A React context gets its value from the element that provides it.
  if (index === 0 && isElement(call)) needs.value(call.arguments[1], ["value"]);
  for (const called of index < 0 ? [] : tree.functionsNamedBy(call.callee)) {
    const parameter = isFunction(called) ? called.params[index] : undefined;
    const parameterPart = parameter?.type === "Identifier" ? part : [];
    for (const alias of parameter ? tree.variablesIn(parameter) : []) needs.changes(alias, parameterPart);
  }
}
