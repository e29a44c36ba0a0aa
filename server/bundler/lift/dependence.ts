import type { AnyNode } from "acorn";
import { remembered } from "../../../shared/values/groups.ts";
import { isFunction, writtenKey } from "../outline/program-index.ts";
import { calleeOf } from "../outline/shape-reader.ts";
import type { SyntaxTree } from "../slice/syntax-tree.ts";
import { holds, type Local } from "./locals.ts";

/** What is under one of these keys adds no state and no transition. */
const DATA_KEY = /^(context|input|output|params|meta|description|types|entry|exit|guard|src|id|systemId)$/;
/** Nor does one implementation in these tables, though a whole table that is unknown hides which names it has. */
const TABLE_KEY = /^(actors|actions|guards|delays)$/;
const HOOK = /^use[A-Z]/;

/** How some code depends on values that are only known when the function around it runs. */
export interface Dependence {
  unknowns: string[];
  /** Whether they may decide which states, transitions or implementations there are. */
  shapesChart: boolean;
}

const NONE: Dependence = { unknowns: [], shapesChart: false };

function unknown(name: string): Dependence {
  return { unknowns: [name], shapesChart: true };
}

function joined(parts: Dependence[]): Dependence {
  return {
    unknowns: [...new Set(parts.flatMap(({ unknowns }) => unknowns))],
    shapesChart: parts.some(({ shapesChart }) => shapesChart),
  };
}

/** A hook or an `await` gives what only the running program has. */
export function needsProgram(node: AnyNode): boolean {
  if (node.type === "CallExpression") return HOOK.test(calleeOf(node).name);
  return node.type === "AwaitExpression" || node.type === "YieldExpression";
}

function readsProps(node: AnyNode): boolean {
  return node.type === "CallExpression" && /^(\$props|defineProps|withDefaults)$/.test(calleeOf(node).name);
}

/** Follows the variables that one call needs, and notes the statements that give them their values. */
export class Dependencies {
  readonly statements = new Set<AnyNode>();
  readonly used = new Map<string, Local>();
  private readonly ofVariables = new Map<string, Dependence>();

  constructor(
    private readonly tree: SyntaxTree,
    private readonly lookUp: (name: string) => Local | undefined,
    readonly writtenName: (name: string) => string,
  ) {}

  of(code: AnyNode): Dependence {
    const parts = [code, ...this.tree.allUnder(code)].map((node) => {
      const part = this.ofNode(node, code);
      return part.shapesChart && this.isData(node, code) ? { ...part, shapesChart: false } : part;
    });
    return joined(parts);
  }

  private ofNode(node: AnyNode, code: AnyNode): Dependence {
    if (node.type === "Identifier") return this.tree.isMention(node) ? this.ofVariable(node.name) : NONE;
    const isThis = node.type === "ThisExpression" || node.type === "Super";
    if (!isThis && !needsProgram(node)) return NONE;
    const functions = this.between(node, code).filter(isFunction);
    if (isThis) return functions.every(({ type }) => type === "ArrowFunctionExpression") ? unknown("this") : NONE;
    return functions.length === 0
      ? unknown(node.type === "CallExpression" ? `${calleeOf(node).name}()` : "await")
      : NONE;
  }

  private ofVariable(name: string): Dependence {
    return remembered(this.ofVariables, name, () => {
      const local = this.lookUp(name);
      if (!local) return NONE;
      // Its own statements mention it.
      this.ofVariables.set(name, NONE);
      const statements = local.statements.filter((statement) => !this.isOpaque(statement));
      const isKnown = statements.length > 0 && statements.length === local.statements.length;
      this.used.set(name, isKnown ? local : { ...local, statements: [] });
      if (!isKnown) return unknown(this.writtenName(name));
      for (const statement of statements) this.statements.add(statement);
      return joined(statements.map((statement) => this.of(statement)));
    });
  }

  /** Such as `const [open] = useState()`. Its variables are unknown under their own names, whatever it is given. */
  private isOpaque(statement: AnyNode): boolean {
    if (statement.type !== "VariableDeclaration") return false;
    return statement.declarations.every(({ init }) => init && (needsProgram(init) || readsProps(init)));
  }

  private between(node: AnyNode, code: AnyNode): AnyNode[] {
    return this.tree.ancestorsOf(node).filter((outer) => holds(code, outer));
  }

  private isData(node: AnyNode, code: AnyNode): boolean {
    const keys = this.between(node, code).flatMap((outer) =>
      outer.type === "Property" ? [writtenKey(outer) ?? ""] : [],
    );
    // The key of a state or an event is the user's word, and may be any of ours.
    const ours = (index: number): boolean => keys[index + 1] !== "states" && keys[index + 1] !== "on";
    return keys.some(
      (key, index) => ours(index) && (DATA_KEY.test(key) || key === "actions" || (index > 0 && TABLE_KEY.test(key))),
    );
  }
}
