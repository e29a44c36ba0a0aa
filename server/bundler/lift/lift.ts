// A machine that is made in a function, a class or a component is not built when its file is imported. Calling that
// code would need its arguments and run all else that it does. So each such `createMachine` call is lifted out, with
// only the statements that it needs, and with an inert value for each thing that only the running program has.

import type { AnyNode, CallExpression } from "acorn";
import type { LiftedCall } from "../../../shared/sandbox/code-reader.ts";
import { declaredBy } from "../declared-names.ts";
import type { Prefix } from "../edits.ts";
import { runsLater } from "../outline/program-index.ts";
import { calleeOf } from "../outline/shape-reader.ts";
import type { SyntaxTree } from "../slice/syntax-tree.ts";
import { Dependencies } from "./dependence.ts";
import { LiftedCode } from "./lifted-code.ts";
import { holds, type Local, localsAround, UNKNOWN } from "./locals.ts";

/** What esbuild writes for a module's imports and exports. */
const MODULE_PLUMBING = /^(var import_|var [\w$]+_exports\b|__export\(|__reExport\(|init_)/;
const SUPPLIED = /^(\$|define[A-Z]|withDefaults$)/;

export interface OwnCode {
  tree: SyntaxTree;
  text: string;
  isInEntry(node: AnyNode): boolean;
  /** A variable's name as the user wrote it. */
  writtenName(name: string): string;
  /** The statements of the entry, where that is a component. They run for each instance, like a function's. */
  script: AnyNode[];
}

export function scriptStatements({ tree, text, isInEntry }: Omit<OwnCode, "script">): AnyNode[] {
  const statements: AnyNode[] = tree.root.type === "Program" ? tree.root.body : [];
  return statements.filter((node) => isInEntry(node) && !MODULE_PLUMBING.test(text.slice(node.start, node.end)));
}

/** Keeps a component's script from running when it is imported, which only its framework could make work. */
export function switchedOff(script: AnyNode[]): Prefix[] {
  const runs = script.filter(({ type }) => type !== "FunctionDeclaration");
  return runs.map((statement) => [statement, "if (false) "]);
}

/** The outermost name around a call: of its function or its class. */
function nameAround(ancestors: AnyNode[]): string | undefined {
  const outside = ancestors.findIndex(runsLater);
  return outside < 0 ? undefined : ancestors.slice(outside).flatMap(declaredBy).at(-1);
}

function withProvide(tree: SyntaxTree, made: AnyNode): AnyNode {
  const next = tree.parentOf(tree.parentOf(made));
  if (next.type !== "CallExpression") return made;
  const { name, receiver } = calleeOf(next);
  return name === "provide" && receiver === made ? withProvide(tree, next) : made;
}

function lift({ tree, text, isInEntry, writtenName, script }: OwnCode, call: CallExpression): LiftedCall {
  const locals = localsAround(tree, call, script);
  // A component's compiler supplies names that nothing declares, such as `defineProps`, `$state` and `$store`.
  const isSupplied = (name: string): boolean =>
    script.length > 0 && tree.mentionsOf(name).length > 0 && SUPPLIED.test(name);
  const lookUp = (name: string): Local | undefined => locals.get(name)?.() ?? (isSupplied(name) ? UNKNOWN : undefined);
  const dependencies = new Dependencies(tree, lookUp, writtenName);
  const made = withProvide(tree, call);
  const { unknowns, shapesChart } = dependencies.of(made);
  const maker = nameAround(tree.ancestorsOf(call));
  return {
    maker: maker === undefined ? null : writtenName(maker),
    isInEntry: isInEntry(call),
    unknowns,
    shapesChart,
    code: new LiftedCode(text, dependencies, call.arguments[0]).write(made),
  };
}

export function liftedCalls(own: OwnCode): LiftedCall[] {
  const { tree, script } = own;
  const isPutOff = (call: AnyNode): boolean =>
    script.some((statement) => holds(statement, call)) || tree.ancestorsOf(call).some(runsLater);
  const calls = tree.index.calls.filter((call) => calleeOf(call).name === "createMachine" && call.arguments.length > 0);
  return calls.filter(isPutOff).map((call) => lift(own, call));
}
