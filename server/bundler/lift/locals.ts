import type { AnyNode } from "acorn";
import { declaredBy, handedIn } from "../declared-names.ts";
import { calleeOf } from "../outline/shape-reader.ts";
import type { SyntaxTree } from "../slice/syntax-tree.ts";
import { CHANGING_METHOD } from "../slice/variables.ts";

/** A variable of the code around a call. */
export interface Local {
  /** The statements that give it its value by the time of the call. None where only running the code would tell. */
  statements: AnyNode[];
  /** Whether it is given another value, as opposed to having its object changed. */
  isReassigned: boolean;
}

export const UNKNOWN: Local = { statements: [], isReassigned: false };

export function holds(outer: AnyNode, inner: AnyNode): boolean {
  return outer.start <= inner.start && inner.end <= outer.end;
}

function isWrite(tree: SyntaxTree, mention: AnyNode): boolean {
  const { whole, keys } = tree.chainFrom(mention);
  const use = tree.parentOf(whole);
  if (use.type === "AssignmentExpression") return use.left === whole;
  if (use.type === "UnaryExpression") return use.operator === "delete";
  if (use.type !== "CallExpression") return use.type === "UpdateExpression";
  const { name, receiver } = calleeOf(use);
  if (use.callee === whole) return keys.length > 0 && CHANGING_METHOD.test(name);
  // As in `Object.assign(states, more)`, or `addRetry(states)`, which is called for nothing but what it does.
  const isForItsEffect = receiver ? name === "assign" : !/^use[A-Z]/.test(name);
  return isForItsEffect && use.arguments[0] === whole && tree.parentOf(use).type === "ExpressionStatement";
}

function localOf(tree: SyntaxTree, name: string, declaration: AnyNode, scope: AnyNode[], call: AnyNode): Local {
  const isHoisted = declaration.type === "FunctionDeclaration" && !holds(declaration, call);
  if (declaration.end > call.start && !isHoisted) return UNKNOWN;
  const local: Local = { statements: [declaration], isReassigned: false };
  for (const statement of scope) {
    const mentions = tree.allUnder(statement).filter((node) => node.type === "Identifier" && node.name === name);
    const writes = mentions.filter((mention) => tree.isMention(mention) && isWrite(tree, mention));
    if (writes.length === 0) continue;
    // It is changed later, or by a function that may be called at any time.
    if (statement.end > call.start || declaredBy(statement).length > 0) return UNKNOWN;
    local.statements.push(statement);
    local.isReassigned ||= writes.some((mention) => tree.chainFrom(mention).keys.length === 0);
  }
  return local;
}

/**
 * The variables that a call can see, other than the bundle's own, each to be looked into when it is needed. `script`
 * holds the top-level statements that count as a function's body. esbuild lets no name hide another.
 */
export function localsAround(tree: SyntaxTree, call: AnyNode, script: AnyNode[]): Map<string, () => Local> {
  const locals = new Map<string, () => Local>();
  const scopes = [script];
  for (const outer of tree.ancestorsOf(call)) {
    for (const name of handedIn(outer)) locals.set(name, () => UNKNOWN);
    if (outer.type === "BlockStatement") scopes.push(outer.body);
    if (outer.type === "SwitchCase") scopes.push(outer.consequent);
  }
  for (const scope of scopes) {
    for (const statement of scope) {
      for (const name of declaredBy(statement)) locals.set(name, () => localOf(tree, name, statement, scope, call));
    }
  }
  return locals;
}
