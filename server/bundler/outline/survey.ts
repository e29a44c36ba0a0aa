import type { AnyNode, CallExpression, Function as FunctionNode, ObjectExpression, Pattern } from "acorn";
import { fullAncestor } from "acorn-walk";

/** One way that a name gets a value: from an expression or as a parameter, then through destructured `keys`. */
export interface Assignment {
  from: { node: AnyNode } | { owner: FunctionNode; position: number };
  keys: string[];
}

export interface Binding {
  scope: AnyNode;
  assignments: Assignment[];
}

export function isFunction(node: AnyNode): node is AnyNode & FunctionNode {
  return node.type.includes("Function");
}

export function writtenKey({ key, computed }: { key: AnyNode; computed: boolean }): string | undefined {
  if (key.type === "Literal") return String(key.value);
  return key.type === "Identifier" && !computed ? key.name : undefined;
}

function namesIn(pattern: Pattern, keys: string[] = []): [name: string, keys: string[]][] {
  if (pattern.type === "Identifier") return [[pattern.name, keys]];
  if (pattern.type === "AssignmentPattern") return namesIn(pattern.left, keys);
  if (pattern.type !== "ObjectPattern") return [];
  return pattern.properties.flatMap((property) =>
    property.type === "Property"
      ? namesIn(property.value, [...keys, writtenKey(property) ?? ""])
      : namesIn(property.argument, keys),
  );
}

/** One walk over a program: its names, functions, calls and object literals. */
export class Survey {
  readonly calls: CallExpression[] = [];
  readonly objects: ObjectExpression[] = [];
  /** Each function's returned expressions, and where its own text starts: a method's begins at its key. */
  readonly functions = new Map<FunctionNode, { start: number; returns: AnyNode[] }>();
  /** The function that a call or an object literal stands in. */
  readonly owners = new Map<AnyNode, FunctionNode | undefined>();
  private readonly bindings = new Map<string, Binding[]>();

  constructor(root: AnyNode) {
    const returns = new Map<FunctionNode | undefined, AnyNode[]>();
    const later: [Pattern, AnyNode][] = [];
    fullAncestor(root, (node, _state, ancestors) => {
      const owner = ancestors.findLast((other): other is AnyNode & FunctionNode => other !== node && isFunction(other));
      const block = (): AnyNode =>
        ancestors.findLast((other) => other !== node && other.type === "BlockStatement") ?? root;
      if (node.type === "CallExpression") this.calls.push(node);
      if (node.type === "ObjectExpression") this.objects.push(node);
      if (node.type === "CallExpression" || node.type === "ObjectExpression") this.owners.set(node, owner);
      if (node.type === "AssignmentExpression") later.push([node.left, node.right]);
      if (node.type === "ReturnStatement" && node.argument) {
        returns.set(owner, [...(returns.get(owner) ?? []), node.argument]);
      }
      if (node.type === "VariableDeclaration") {
        const scope = node.kind === "var" ? (owner ?? root) : block();
        for (const { id, init } of node.declarations) this.declare(id, scope, init ? { node: init } : undefined);
      }
      if (!isFunction(node)) return;
      if (node.type === "FunctionDeclaration" && node.id) this.declare(node.id, block(), { node });
      for (const [position, param] of node.params.entries()) this.declare(param, node, { owner: node, position });
      const parent = ancestors.at(-2);
      this.functions.set(node, {
        start: parent?.type === "Property" && parent.method ? parent.start : node.start,
        returns: node.body.type === "BlockStatement" ? (returns.get(node) ?? []) : [node.body],
      });
    });
    // A module that is loaded lazily declares its names outside a closure and assigns them inside it.
    for (const [target, node] of later) {
      for (const [name, keys] of namesIn(target))
        this.bindingOf(name, target)?.assignments.push({ from: { node }, keys });
    }
  }

  bindingOf(name: string, at: { start: number }): Binding | undefined {
    const visible = this.bindings.get(name)?.filter(({ scope }) => scope.start <= at.start && at.start < scope.end);
    return visible?.sort((a, b) => b.scope.start - a.scope.start)[0];
  }

  private declare(pattern: Pattern, scope: AnyNode, from: Assignment["from"] | undefined): void {
    for (const [name, keys] of namesIn(pattern)) {
      const bindings = this.bindings.get(name) ?? [];
      bindings.push({ scope, assignments: from ? [{ from, keys }] : [] });
      this.bindings.set(name, bindings);
    }
  }
}
