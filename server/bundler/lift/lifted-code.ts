import type { AnyNode } from "acorn";
import { declaredBy } from "../declared-names.ts";
import { isFunction } from "../outline/program-index.ts";
import { childrenOf } from "../slice/syntax-tree.ts";
import { type Dependencies, needsProgram } from "./dependence.ts";

/** With an inert operand, these would give a value that looks real. */
const DECIDES = /^(Conditional|Logical|Binary|Unary)Expression$/;
const RUNS_STRAIGHT = /Declaration$|^ExpressionStatement$/;

const quote = JSON.stringify;

/** Writes a `createMachine` call as a function of its own. `LiftTools` in shared/sandbox/lifted-machines.ts runs it. */
export class LiftedCode {
  constructor(
    private readonly text: string,
    private readonly dependencies: Dependencies,
    private readonly config: AnyNode,
  ) {}

  /** `made` is the call, with any `provide()` on it. */
  write(made: AnyNode): string {
    const { used, statements } = this.dependencies;
    const starts = [...used.keys()].map((name) => `var ${this.forget(name)}`);
    const ordered = [...statements].sort((a, b) => a.start - b.start);
    const body = [...starts, ...ordered.map((statement) => this.statement(statement)), `return ${this.copy(made)};`];
    return `(function (__lift) {\n${body.join("\n")}\n})`;
  }

  private forget(name: string): string {
    return `${name} = __lift.unknown(${quote(this.dependencies.writtenName(name))});`;
  }

  private statement(node: AnyNode): string {
    if (node.type === "FunctionDeclaration") return `${declaredBy(node)} = ${this.copy(node)};`;
    const changed = [...this.dependencies.used].filter(([, { statements }]) => statements.includes(node));
    // A branch or a loop can't be followed without its values.
    if (!RUNS_STRAIGHT.test(node.type) && this.dependencies.of(node).unknowns.length > 0) {
      const lost = changed.filter(([, { isReassigned }]) => isReassigned);
      return `__lift.skipped(); ${lost.map(([name]) => this.forget(name)).join(" ")}`;
    }
    let code = this.copy(node);
    if (node.type === "ClassDeclaration") code = `${declaredBy(node)} = ${code}`;
    if (node.type === "VariableDeclaration") code = `var${code.slice(node.kind.length)}`;
    return `try { ${code} } catch { __lift.failed(${quote(changed.map(([name]) => this.dependencies.writtenName(name)))}); }`;
  }

  /** Functions keep their text, by which they are found in the user's files, unless it is only valid in a class. */
  private copy(node: AnyNode, isInFunction = false): string {
    if (node.type === "PrivateIdentifier") return node.name;
    if (node.type === "Super") return "this";
    if (!isInFunction && (needsProgram(node) || DECIDES.test(node.type))) {
      const [name] = this.dependencies.of(node).unknowns;
      if (name !== undefined) return `__lift.unknown(${quote(name)})`;
    }
    let copied = "";
    let from = node.start;
    for (const child of childrenOf(node).sort((a, b) => a.start - b.start)) {
      // A shorthand's key and value are two nodes in one place.
      if (child.start < from) continue;
      const part = this.copy(child, isInFunction || isFunction(node));
      copied += this.text.slice(from, child.start) + (child === this.config ? `__lift.config(${part})` : part);
      from = child.end;
    }
    return copied + this.text.slice(from, node.end);
  }
}
