import { type AnyNode, type Function as FunctionNode, type Node, parseExpressionAt } from "acorn";
import { ancestor, full } from "acorn-walk";
import { sameSource } from "../fold/cached-fold.ts";
import type { EventSource } from "../fold/sources.ts";
import { remembered } from "../values/groups.ts";

const selfContainedByText = new Map<string, boolean>();

function parameterNames(node: FunctionNode): string[] {
  const names: string[] = [];
  const withoutBody = { ...node, expression: false, body: { type: "BlockStatement", body: [] } };
  full(withoutBody, (part, _, type) => {
    if (type === "VariablePattern" && part.type === "Identifier") names.push(part.name);
  });
  return names;
}

/** Whether the function's text uses no name but its own parameters, so that it can't have closed over anything. */
function isSelfContained(text: string): boolean {
  let usesOuterName = false;
  function noteName(node: AnyNode, _: unknown, around: Node[]): void {
    if (node.type !== "Identifier") return;
    const { name } = node;
    const functions = around.filter((outer) => "params" in outer) as FunctionNode[];
    usesOuterName ||= name !== "undefined" && !functions.flatMap(parameterNames).includes(name);
  }
  try {
    ancestor(parseExpressionAt(text, 0, { ecmaVersion: "latest" }), {
      ThisExpression: () => {
        usesOuterName = true;
      },
      Identifier: noteName,
      // A name that is assigned to is visited only as a pattern.
      Pattern: noteName,
    });
  } catch {
    // A method or a bound function has no text that stands alone.
    return false;
  }
  return !usesOuterName;
}

function mapsAlike(a: EventSource, b: EventSource): boolean {
  if (a.map === b.map) return true;
  const text = String(a.map);
  return text === String(b.map) && remembered(selfContainedByText, text, () => isSelfContained(text));
}

/** Whether two renders' sources are sure to give the same events, although each render makes its mappers anew. */
export function sameSources(a: readonly EventSource[], b: readonly EventSource[]): boolean {
  const isSame = (source: EventSource, index: number): boolean =>
    mapsAlike(source, b[index]) && sameSource(source, { ...b[index], map: source.map } as EventSource);
  return a.length === b.length && a.every(isSame);
}
