import type { AnyNode } from "acorn";
import { remembered } from "../../../shared/values/groups.ts";
import type { SyntaxTree, Variable } from "./syntax-tree.ts";

/** The part of a value that is needed: property names, and `RESULT`. Empty for all of it. */
export type Part = string[];

/** In a `Part`, what a function returns. */
export const RESULT = "()";

/** Past this, all of the rest is needed. It ends a walk such as `node = node.next`. */
const LONGEST_PART = 4;

/** What a need leads to. */
export interface Rules {
  value(needs: Needs, node: AnyNode, part: Part): void;
  everything(needs: Needs, node: AnyNode): void;
  variable(needs: Needs, variable: Variable, part: Part): void;
  changes(needs: Needs, variable: Variable, part: Part): void;
  changesThrough(needs: Needs, expression: AnyNode, part: Part): void;
  conditions(needs: Needs, node: AnyNode, scope: AnyNode): void;
  callers(needs: Needs, called: AnyNode): void;
  argument(needs: Needs, called: AnyNode, index: number, part: Part): void;
}

/** The code that has been found to be needed, and the needs that are yet to be followed. Each is followed once. */
export class Needs {
  /** With each node, all that it stands in. */
  readonly nodes = new Set<AnyNode>();
  private readonly asked = new Map<unknown, Set<string>>();
  private readonly pending: (() => void)[] = [];
  /** The functions whose callers are needed. */
  private readonly entered = new Set<AnyNode>();
  private readonly parameters = new Map<AnyNode, { index: number; part: Part }[]>();

  constructor(
    readonly tree: SyntaxTree,
    private readonly rules: Rules,
  ) {}

  /** Follows every need to its end. */
  settle(): void {
    for (const follow of this.pending) follow();
  }

  mark(node: AnyNode): void {
    for (let each = node; !this.nodes.has(each); each = this.tree.parentOf(each)) this.nodes.add(each);
  }

  /** What an expression gives. */
  value(node: AnyNode | null | undefined, wanted: Part = []): void {
    if (!node) return;
    const part = wanted.slice(0, LONGEST_PART);
    this.mark(node);
    this.once(node, `value ${part}`, () => this.rules.value(this, node, part));
  }

  /** All that some code does, and not only what it gives. */
  everything(node: AnyNode): void {
    this.mark(node);
    this.once(node, "everything", () => this.rules.everything(this, node));
  }

  variable(variable: Variable, part: Part): void {
    this.once(variable, `variable ${part}`, () => this.rules.variable(this, variable, part));
  }

  /** What is done to a needed object under another name. */
  changes(variable: Variable, part: Part): void {
    this.once(variable, `changes ${part}`, () => this.rules.changes(this, variable, part));
  }

  /** What is done to a needed object through an expression that gives it, or gives something that holds it. */
  changesThrough(expression: AnyNode, wanted: Part): void {
    const part = wanted.slice(0, LONGEST_PART);
    this.once(expression, `through ${part}`, () => this.rules.changesThrough(this, expression, part));
  }

  /** Whether some code runs, given that `scope` does. */
  conditions(node: AnyNode, scope: AnyNode = this.tree.root): void {
    this.mark(node);
    this.once(node, `conditions ${scope.start} ${scope.end}`, () => this.rules.conditions(this, node, scope));
  }

  callers(called: AnyNode): void {
    if (this.entered.has(called)) return;
    this.entered.add(called);
    this.pending.push(() => this.rules.callers(this, called));
    for (const { index, part } of this.parameters.get(called) ?? []) this.argument(called, index, part);
  }

  /** A call whose result is needed has its own arguments needed, so other calls count only where all callers do. */
  parameter(called: AnyNode, index: number, part: Part): void {
    if (this.entered.has(called)) this.argument(called, index, part);
    else remembered(this.parameters, called, () => []).push({ index, part });
  }

  private argument(called: AnyNode, index: number, part: Part): void {
    this.once(called, `argument ${index} ${part}`, () => this.rules.argument(this, called, index, part));
  }

  private once(subject: unknown, need: string, follow: () => void): void {
    const asked = remembered(this.asked, subject, () => new Set());
    if (asked.has(need)) return;
    asked.add(need);
    this.pending.push(follow);
  }
}
