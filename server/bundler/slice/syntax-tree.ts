import type { AnyNode, MemberExpression } from "acorn";
import { addToGroup, remembered } from "../../../shared/values/groups.ts";
import { type Binding, isFunction, ProgramIndex, writtenKey } from "../outline/program-index.ts";

/** A declared name, a name without a declaration that we know, or for `this` the object literal that it stands for. */
export type Variable = Binding | string | AnyNode;

/** An expression such as `config.limits.max`, seen from `config`. */
export interface MemberChain {
  whole: AnyNode;
  /** Undefined for one that is computed. */
  keys: (string | undefined)[];
}

export function childrenOf(node: AnyNode): AnyNode[] {
  const children: AnyNode[] = [];
  for (const value of Object.values(node)) {
    if (value?.type !== undefined) children.push(value);
    else if (Array.isArray(value)) for (const item of value) if (item) children.push(item);
  }
  return children;
}

export function memberKey({ property, computed }: MemberExpression): string | undefined {
  return writtenKey({ key: property, computed });
}

/** A program whose nodes know their parents, and whose variables know where they are mentioned. */
export class SyntaxTree {
  readonly index: ProgramIndex;
  /** The names of the methods that the program's classes have. */
  readonly classMethods = new Set<string | undefined>();
  private readonly parents = new Map<AnyNode, AnyNode>();
  private readonly mentions = new Map<Variable, AnyNode[]>();
  private readonly contents = new Map<AnyNode, AnyNode[]>();

  constructor(readonly root: AnyNode) {
    this.index = new ProgramIndex(root);
    const nodes = [root];
    for (const node of nodes) {
      for (const child of childrenOf(node)) {
        this.parents.set(child, node);
        nodes.push(child);
      }
      if (node.type === "MethodDefinition") this.classMethods.add(writtenKey(node));
      if (this.isMention(node)) addToGroup(this.mentions, this.variableOf(node), node);
    }
  }

  /** The root is its own parent. */
  parentOf(node: AnyNode): AnyNode {
    return this.parents.get(node) ?? this.root;
  }

  /** From its parent up to the root. */
  ancestorsOf(node: AnyNode): AnyNode[] {
    const parent = this.parents.get(node);
    return parent ? [parent, ...this.ancestorsOf(parent)] : [];
  }

  allUnder(node: AnyNode): AnyNode[] {
    const nodes = childrenOf(node);
    for (const each of nodes) for (const child of childrenOf(each)) nodes.push(child);
    return nodes;
  }

  variableOf(node: AnyNode): Variable {
    if (node.type === "Identifier") return this.index.bindingOf(node.name, node) ?? node.name;
    let method: AnyNode = node;
    while (method !== this.root && method.type !== "FunctionExpression") method = this.parentOf(method);
    const property = this.parentOf(method);
    return property.type === "Property" ? this.parentOf(property) : method;
  }

  mentionsOf(variable: Variable): AnyNode[] {
    return this.mentions.get(variable) ?? [];
  }

  chainFrom(start: AnyNode): MemberChain {
    const chain: MemberChain = { whole: start, keys: [] };
    for (;;) {
      const parent = this.parentOf(chain.whole);
      if (parent.type !== "MemberExpression" || parent.object !== chain.whole) return chain;
      chain.keys.push(memberKey(parent));
      chain.whole = parent;
    }
  }

  /** The nodes under this one, but for those in the functions there. */
  within(node: AnyNode): AnyNode[] {
    return remembered(this.contents, node, () => {
      const nodes = childrenOf(node);
      for (const each of nodes) {
        if (!isFunction(each)) for (const child of childrenOf(each)) nodes.push(child);
      }
      return nodes;
    });
  }

  /** The variables that a parameter or the left side of a declaration names. */
  variablesIn(pattern: AnyNode): Variable[] {
    const names = [pattern, ...this.within(pattern)].filter((node) => this.isMention(node));
    return names.map((node) => this.variableOf(node));
  }

  /** The project's own functions that a callee may be. */
  functionsNamedBy(callee: AnyNode): AnyNode[] {
    const values = callee.type === "Identifier" ? this.index.bindingOf(callee.name, callee)?.values : [];
    return (values ?? []).flatMap(({ from }) => ("node" in from && isFunction(from.node) ? [from.node] : []));
  }

  /** Whether the node names a variable or `this`, and not a property. */
  isMention(node: AnyNode): boolean {
    if (node.type !== "Identifier") return node.type === "ThisExpression";
    const parent = this.parentOf(node);
    if ("computed" in parent && !parent.computed) {
      const isValue = "value" in parent && parent.value === node;
      return isValue || ("object" in parent && parent.object === node);
    }
    return true;
  }
}
