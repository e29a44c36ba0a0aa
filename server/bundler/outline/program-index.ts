import type {
  AnyNode,
  AssignmentExpression,
  CallExpression,
  Function as FunctionNode,
  ObjectExpression,
  Pattern,
} from "acorn";
import { fullAncestor } from "acorn-walk";
import { addToGroup } from "../../../shared/values/groups.ts";

/** One way that a name gets a value: from an expression or as a parameter, then through destructured `keys`. */
export interface BoundValue {
  from: { node: AnyNode } | { owner: FunctionNode; parameter: number };
  keys: string[];
}

export interface Binding {
  scope: AnyNode;
  values: BoundValue[];
}

export function isFunction(node: AnyNode): node is AnyNode & FunctionNode {
  return node.type.includes("Function");
}

/** What is in a function or a class runs when that is used, and not where it stands. */
export function runsLater(node: AnyNode): boolean {
  return isFunction(node) || node.type === "ClassBody";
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
export class ProgramIndex {
  readonly calls: CallExpression[] = [];
  readonly objects: ObjectExpression[] = [];
  /** Each function's returned expressions, and where its own text starts: a method's begins at its key. */
  readonly functions = new Map<FunctionNode, { start: number; returns: AnyNode[] }>();
  /** The function that a call or an object literal stands in. */
  readonly owners = new Map<AnyNode, FunctionNode | undefined>();
  private readonly bindings = new Map<string, Binding[]>();

  /** Filled before each function is visited, as the walk goes from the inside out. */
  private readonly returned = new Map<FunctionNode | undefined, AnyNode[]>();
  private readonly assignments: AssignmentExpression[] = [];

  constructor(private readonly root: AnyNode) {
    fullAncestor(root, (node, _state, path) => this.visit(node, path));
    // A module that is loaded lazily declares its names outside a closure and assigns them inside it.
    for (const { left, right } of this.assignments) {
      for (const [name, keys] of namesIn(left)) {
        this.bindingOf(name, left)?.values.push({ from: { node: right }, keys });
      }
    }
  }

  /** The innermost declaration of the name that is visible at a node. */
  bindingOf(name: string, at: { start: number }): Binding | undefined {
    const visible = this.bindings.get(name)?.filter(({ scope }) => scope.start <= at.start && at.start < scope.end);
    return visible?.sort((a, b) => b.scope.start - a.scope.start)[0];
  }

  /** `path` leads from the root to the node itself. */
  private visit(node: AnyNode, path: AnyNode[]): void {
    const owner = path.findLast((other): other is AnyNode & FunctionNode => other !== node && isFunction(other));
    if (isFunction(node)) this.visitFunction(node, path);
    switch (node.type) {
      case "CallExpression":
        this.calls.push(node);
        this.owners.set(node, owner);
        break;
      case "ObjectExpression":
        this.objects.push(node);
        this.owners.set(node, owner);
        break;
      case "AssignmentExpression":
        this.assignments.push(node);
        break;
      case "ReturnStatement":
        if (node.argument) addToGroup(this.returned, owner, node.argument);
        break;
      case "VariableDeclaration": {
        const scope = node.kind === "var" ? (owner ?? this.root) : this.blockAround(path);
        for (const { id, init } of node.declarations) this.declare(id, scope, init ? { node: init } : undefined);
      }
    }
  }

  private visitFunction(node: AnyNode & FunctionNode, path: AnyNode[]): void {
    if (node.type === "FunctionDeclaration" && node.id) this.declare(node.id, this.blockAround(path), { node });
    for (const [parameter, pattern] of node.params.entries()) this.declare(pattern, node, { owner: node, parameter });
    const parent = path.at(-2);
    this.functions.set(node, {
      start: parent?.type === "Property" && parent.method ? parent.start : node.start,
      returns: node.body.type === "BlockStatement" ? (this.returned.get(node) ?? []) : [node.body],
    });
  }

  private blockAround(path: AnyNode[]): AnyNode {
    return path.findLast(({ type }) => type === "BlockStatement") ?? this.root;
  }

  private declare(pattern: Pattern, scope: AnyNode, from: BoundValue["from"] | undefined): void {
    for (const [name, keys] of namesIn(pattern)) {
      addToGroup(this.bindings, name, { scope, values: from ? [{ from, keys }] : [] });
    }
  }
}
