import type { AnyNode, CallExpression, NewExpression } from "acorn";
import { isFunction } from "../outline/program-index.ts";
import { calleeOf } from "../outline/shape-reader.ts";
import { type Needs, type Part, RESULT } from "./needs.ts";
import type { SyntaxTree } from "./syntax-tree.ts";

/** A call that may run a function: one that calls it, makes an element of it, or is handed it. */
interface FoundCall {
  call: CallExpression | NewExpression;
  how: "calls" | "renders" | "receives";
}

export function isElement(call: CallExpression | NewExpression): boolean {
  return call.type === "CallExpression" && /^(jsxs?|jsxDEV|createElement)$/.test(calleeOf(call).name);
}

/** The function, what it is written inside, and so on up to its statement. */
function holdersOf(tree: SyntaxTree, called: AnyNode): AnyNode[] {
  const holders = [called];
  for (let node = called; !/Declarat|Statement/.test(node.type); ) {
    node = tree.parentOf(node);
    if (isFunction(node) || node === tree.root) break;
    holders.push(node);
  }
  return holders;
}

/** The expressions that stand for the function, or for an object that holds it. */
function referencesTo(tree: SyntaxTree, called: AnyNode): AnyNode[] {
  const holders = holdersOf(tree, called);
  const names = holders.flatMap((holder) => {
    if (holder.type === "AssignmentExpression") return [holder.left];
    return "id" in holder && holder.id ? [holder.id] : [];
  });
  const variables = names.flatMap((name) => tree.variablesIn(name));
  const mentions = variables.flatMap((variable) => tree.mentionsOf(variable));
  return [...holders, ...mentions.map((mention) => tree.chainFrom(mention).whole)];
}

function callAround(tree: SyntaxTree, reference: AnyNode): FoundCall | undefined {
  const call = tree.parentOf(reference);
  if (call.type !== "CallExpression" && call.type !== "NewExpression") return undefined;
  if (call.callee === reference) return { call, how: "calls" };
  return { call, how: isElement(call) && call.arguments[0] === reference ? "renders" : "receives" };
}

export function callsOf(tree: SyntaxTree, called: AnyNode): AnyNode[] {
  const around = referencesTo(tree, called).map((reference) => callAround(tree, reference));
  return around.flatMap((each) => (each?.how === "calls" ? [each.call] : []));
}

/** What decides whether a function is called. */
export function callers(needs: Needs, called: AnyNode): void {
  for (const reference of referencesTo(needs.tree, called)) {
    needs.conditions(reference);
    if (reference.type === "MemberExpression") needs.mark(reference.property);
    const around = callAround(needs.tree, reference);
    if (around?.how === "receives") needs.value(around.call.callee, [RESULT]);
  }
}

/** What a function is given for one parameter. */
export function argument(needs: Needs, called: AnyNode, index: number, part: Part): void {
  const hasRest = isFunction(called) && called.params[index].type === "RestElement";
  for (const reference of referencesTo(needs.tree, called)) {
    const around = callAround(needs.tree, reference);
    if (!around) continue;
    const given = around.call.arguments;
    const isByPosition = !hasRest && given.every(({ type }) => type !== "SpreadElement");
    if (around.how === "renders") {
      needs.value(given[1], part);
    } else if (around.how === "calls" && isByPosition) {
      needs.value(given[index], part);
    } else if (!isElement(around.call)) {
      for (const other of given) if (other !== reference) needs.value(other);
    }
  }
}
