import type { AnyNode } from "acorn";
import { isFunction } from "./outline/program-index.ts";

/** The names that a parameter, or the left side of a declaration, brings in. */
function boundNames(pattern: AnyNode | null | undefined): string[] {
  switch (pattern?.type) {
    case "Identifier":
      return [pattern.name];
    case "AssignmentPattern":
      return boundNames(pattern.left);
    case "RestElement":
      return boundNames(pattern.argument);
    case "Property":
      return boundNames(pattern.value);
    case "ObjectPattern":
      return pattern.properties.flatMap(boundNames);
    case "ArrayPattern":
      return pattern.elements.flatMap(boundNames);
    default:
      return [];
  }
}

/** The names that a statement declares for the code around it. */
export function declaredBy(node: AnyNode): string[] {
  if (node.type === "VariableDeclaration") return node.declarations.flatMap(({ id }) => boundNames(id));
  return node.type === "FunctionDeclaration" || node.type === "ClassDeclaration" ? boundNames(node.id) : [];
}

/** The names that a function, a loop or a `catch` hands to the code inside it. */
export function handedIn(node: AnyNode): string[] {
  if (isFunction(node)) return node.params.flatMap(boundNames);
  if (node.type === "CatchClause") return boundNames(node.param);
  if (node.type === "ForOfStatement" || node.type === "ForInStatement") return declaredBy(node.left);
  return node.type === "ForStatement" && node.init ? declaredBy(node.init) : [];
}
