import type { AnyNode, CallExpression, Function as FunctionNode, ObjectExpression } from "acorn";
import { fieldOf, type Shape, type ShapeUse, type Spot } from "../../../shared/machine/locate/outline.ts";
import { hashText } from "../../../shared/values/hash.ts";
import { ANY_TEXT } from "../../../shared/values/pattern.ts";
import { unnumbered } from "../../../shared/values/unnumbered.ts";
import { HEADERS } from "./mask-headers.ts";
import { type BoundValue, isFunction, type ProgramIndex, writtenKey } from "./program-index.ts";

/** One call of one of the user's functions, so that a factory's parameters lead to its caller's arguments. */
export interface Invocation {
  callee?: FunctionNode;
  args: AnyNode[];
  caller?: Invocation;
  /** The invocation in which the function was made. */
  closure?: Invocation;
  depth: number;
  /** The expressions that have been read in it, each with its shape's index. */
  shapes: Map<AnyNode, number>;
}

/** In place of a shape's index, while its expression is being read. */
const IN_PROGRESS = -1;
const MOST_DEPTH = 5;
/** Past this many shapes, calls are no longer followed. */
const MOST_SHAPES = 50_000;
/** A longer literal is no key or name, and its text is not kept. */
export const LONGEST_TEXT = 200;
const WRITTEN_OUT = /ObjectExpression|Literal|Function/;
const RETURNS_ITS_ARGUMENT = new Set(["createStateConfig", "freeze", "structuredClone"]);

/** A bundler calls a CommonJS export as `(0, module.name)(…)`. */
export function calleeOf({ callee }: CallExpression): { name: string; receiver?: AnyNode } {
  const named = callee.type === "SequenceExpression" ? callee.expressions[callee.expressions.length - 1] : callee;
  if (named.type === "Identifier") return { name: unnumbered(named.name) };
  if (named.type !== "MemberExpression") return { name: "" };
  return { name: writtenKey({ key: named.property, computed: named.computed }) ?? "", receiver: named.object };
}

/** Reads expressions as shapes, following names, spreads and calls of the user's own functions. */
export class ShapeReader {
  readonly shapes: Shape[] = [];
  readonly top: Invocation = { args: [], depth: 0, shapes: new Map() };
  private readonly closures = new Map<number, { callee: FunctionNode; closure: Invocation }>();

  constructor(
    private readonly code: string,
    private readonly program: ProgramIndex,
    readonly spotOf: (node: AnyNode) => Spot,
  ) {}

  /** Gives the index of the expression's shape. */
  read(node: AnyNode, invocation: Invocation): number {
    const known = invocation.shapes.get(node);
    // A definition that refers to itself could be anything there.
    if (known === IN_PROGRESS) return this.add(node);
    if (known !== undefined) return known;
    invocation.shapes.set(node, IN_PROGRESS);
    const shape = this.interpret(node, invocation);
    invocation.shapes.set(node, shape);
    return shape;
  }

  hashOf(node: FunctionNode): number {
    return hashText(this.code.slice(this.program.functions.get(node)?.start, node.end));
  }

  /** The invocation of a call, if `callee` is a function of the user's. */
  enter(callee: AnyNode, args: AnyNode[], caller: Invocation): Invocation | undefined {
    if (caller.depth >= MOST_DEPTH || this.shapes.length > MOST_SHAPES) return undefined;
    const made = this.closures.get(this.read(callee, caller));
    return made && { ...made, args, caller, depth: caller.depth + 1, shapes: new Map() };
  }

  /** A value, and where it is used. For a factory's parameter, that is where its caller passed it. */
  part(node: AnyNode, invocation: Invocation, at: AnyNode = node): ShapeUse {
    const binding = node.type === "Identifier" ? this.program.bindingOf(node.name, node) : undefined;
    const bound = binding?.values[0];
    const given = bound && this.argument(bound, invocation);
    if (!given) return { ...this.spotOf(at), shape: this.read(node, invocation) };
    const { file, line } = bound.keys.reduce((part, key) => fieldOf(this.shapes[part.shape], key) ?? part, given);
    return { file, line, shape: this.read(node, invocation) };
  }

  private add(node: AnyNode, known: Partial<Shape> = {}): number {
    return this.shapes.push({ ...this.spotOf(node), ...known }) - 1;
  }

  private interpret(node: AnyNode, invocation: Invocation): number {
    const read = (child: AnyNode): number => this.read(child, invocation);
    if (isFunction(node)) {
      const shape = this.add(node, { hash: this.hashOf(node) });
      this.closures.set(shape, { callee: node, closure: invocation });
      return shape;
    }
    switch (node.type) {
      case "Literal":
      case "TemplateLiteral": {
        const text =
          node.type === "Literal" ? [String(node.value)] : node.quasis.map(({ value }) => value.cooked ?? "");
        return this.add(node, text.join("").length > LONGEST_TEXT || "regex" in node ? {} : { text });
      }
      case "ObjectExpression":
        return this.add(node, { fields: node.properties.flatMap((property) => this.fields(property, invocation)) });
      case "ArrayExpression":
        return this.add(node, { items: node.elements.flatMap((element) => this.items(element ?? node, invocation)) });
      case "Identifier": {
        const binding = this.program.bindingOf(node.name, node);
        const home = binding?.scope.type === "Program" ? this.top : invocation;
        return this.either(node, binding?.values.flatMap((bound) => this.shapesOf(bound, home)) ?? []);
      }
      case "MemberExpression": {
        const [key, ...rest] = this.keyOf(node.property, node.computed, invocation);
        if (rest.length > 0) return this.add(node);
        return fieldOf(this.shapes[read(node.object)], key)?.shape ?? this.add(node);
      }
      case "ConditionalExpression":
        return this.either(node, [node.consequent, node.alternate].map(read));
      case "LogicalExpression":
        return this.either(node, [node.right, node.left].map(read));
      case "ChainExpression":
        return read(node.expression);
      case "AwaitExpression":
        return read(node.argument);
      case "CallExpression":
        return this.call(node, invocation);
      default:
        return this.add(node);
    }
  }

  private keyOf(key: AnyNode, computed: boolean, invocation: Invocation): string[] {
    const written = writtenKey({ key, computed });
    return written === undefined ? (this.shapes[this.read(key, invocation)].text ?? ANY_TEXT) : [written];
  }

  private fields(
    property: ObjectExpression["properties"][number],
    invocation: Invocation,
  ): NonNullable<Shape["fields"]> {
    if (property.type === "SpreadElement") {
      const { fields } = this.shapes[this.read(property.argument, invocation)];
      return (
        fields?.map((field) => ({ ...field, inline: undefined })) ?? [
          { ...this.spotOf(property.argument), shape: this.add(property.argument), key: ANY_TEXT },
        ]
      );
    }
    const key = this.keyOf(property.key, property.computed, invocation);
    const isOpaque = HEADERS.test(key[0]) || property.kind !== "init";
    if (isOpaque) return [{ ...this.spotOf(property.key), shape: this.add(property.key), key }];
    const inline = WRITTEN_OUT.test(property.value.type) || undefined;
    return [{ ...this.part(property.value, invocation, property.key), key, inline }];
  }

  private items(element: AnyNode, invocation: Invocation): NonNullable<Shape["items"]> {
    if (element.type !== "SpreadElement") return [this.part(element, invocation)];
    const part = this.part(element.argument, invocation);
    return this.shapes[part.shape].items ?? [{ ...part, shape: this.add(element.argument), many: true }];
  }

  /** What the caller passed, where the value is a parameter of this invocation or of one around it. */
  private argument({ from }: BoundValue, invocation: Invocation | undefined): ShapeUse | undefined {
    if (!("owner" in from) || !invocation) return undefined;
    if (invocation.callee !== from.owner) return this.argument({ from, keys: [] }, invocation.closure);
    const given = invocation.args[from.parameter];
    return given && invocation.caller && this.part(given, invocation.caller);
  }

  private shapesOf(bound: BoundValue, invocation: Invocation): number[] {
    const { from, keys } = bound;
    let shape = "node" in from ? this.read(from.node, invocation) : this.argument(bound, invocation)?.shape;
    for (const key of keys) {
      if (shape === undefined) break;
      shape = fieldOf(this.shapes[shape], key)?.shape;
    }
    return shape === undefined ? [] : [shape];
  }

  /** One of several values, and we can't tell which. */
  private either(node: AnyNode, options: number[]): number {
    if (options.length === 1) return options[0];
    const shapes = options.map((option) => this.shapes[option]);
    const fields = shapes.toReversed().flatMap((shape) => shape.fields ?? []);
    const items = shapes.flatMap((shape) => shape.items ?? []);
    if (fields.length > 0) return this.add(node, { fields });
    return this.add(node, items.length === 1 ? { items: [{ ...items[0], many: true }] } : {});
  }

  private result(node: AnyNode, invocation: Invocation): number {
    const returns = this.program.functions.get(invocation.callee as FunctionNode)?.returns ?? [];
    return this.either(
      node,
      returns.map((returned) => this.read(returned, invocation)),
    );
  }

  private call(node: CallExpression, invocation: Invocation): number {
    const called = this.enter(node.callee, node.arguments, invocation);
    if (called) return this.result(node, called);
    const { name, receiver } = calleeOf(node);
    const [first] = node.arguments;
    if (first && RETURNS_ITS_ARGUMENT.has(name)) return this.read(first, invocation);
    const mapper = first && name === "map" && this.enter(first, [], invocation);
    if (mapper) {
      const shape = this.result(first, mapper);
      const { file, line } = this.shapes[shape];
      return this.add(node, { items: [{ file, line, shape, many: true }] });
    }
    const pairs = first && name === "fromEntries" && this.shapes[this.read(first, invocation)].items;
    if (pairs) {
      const fields = pairs.flatMap((pair) => {
        const [key, value] = this.shapes[pair.shape].items ?? [];
        return value ? [{ ...key, shape: value.shape, key: this.shapes[key.shape].text ?? ANY_TEXT }] : [];
      });
      return this.add(node, { fields });
    }
    const inputs = [...(receiver ? [receiver] : []), ...node.arguments].map((input) => this.read(input, invocation));
    return this.add(node, { call: { name, inputs } });
  }
}
