import type { AnyNode, CallExpression, Function as FunctionNode, ObjectExpression } from "acorn";
import { ANY_TEXT, fieldOf, type Shape, type ShapeUse, type Spot } from "../../../shared/machine/locate/outline.ts";
import { hashText } from "../../../shared/values/hash.ts";
import { unnumbered } from "../../../shared/values/unnumbered.ts";
import { HEADERS } from "./mask-headers.ts";
import { type Assignment, isFunction, type Survey, writtenKey } from "./survey.ts";

/** One call of one of the user's functions, so that a factory's parameters lead to its caller's arguments. */
export interface Frame {
  callee?: FunctionNode;
  args: AnyNode[];
  caller?: Frame;
  /** The frame in which the function was made. */
  closure?: Frame;
  depth: number;
  read: Map<AnyNode, number>;
}

const MOST_DEPTH = 5;
/** Past this many shapes, calls are no longer followed. */
const MOST_SHAPES = 50_000;
const LONGEST_TEXT = 200;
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
  readonly top: Frame = { args: [], depth: 0, read: new Map() };
  private readonly closures = new Map<number, { callee: FunctionNode; closure: Frame }>();

  constructor(
    private readonly code: string,
    private readonly survey: Survey,
    readonly spotOf: (node: AnyNode) => Spot,
  ) {}

  read(node: AnyNode, frame: Frame): number {
    const known = frame.read.get(node);
    if (known !== undefined) return known < 0 ? this.add(node) : known;
    // A definition that refers to itself meets this mark.
    frame.read.set(node, -1);
    const shape = this.interpret(node, frame);
    frame.read.set(node, shape);
    return shape;
  }

  hashOf(node: FunctionNode): number {
    return hashText(this.code.slice(this.survey.functions.get(node)?.start, node.end));
  }

  /** The frame of a call, if `callee` is a function of the user's. */
  enter(callee: AnyNode, args: AnyNode[], caller: Frame): Frame | undefined {
    if (caller.depth >= MOST_DEPTH || this.shapes.length > MOST_SHAPES) return undefined;
    const made = this.closures.get(this.read(callee, caller));
    return made && { ...made, args, caller, depth: caller.depth + 1, read: new Map() };
  }

  /** What a factory was handed is placed where it was handed over. */
  part(node: AnyNode, frame: Frame, at: AnyNode = node): ShapeUse {
    const [assignment] = (node.type === "Identifier" && this.survey.bindingOf(node.name, node)?.assignments) || [];
    const given = assignment && this.argument(assignment, frame);
    if (!given) return { ...this.spotOf(at), shape: this.read(node, frame) };
    const { file, line } = assignment.keys.reduce((part, key) => fieldOf(this.shapes[part.shape], key) ?? part, given);
    return { file, line, shape: this.read(node, frame) };
  }

  private add(node: AnyNode, known: Partial<Shape> = {}): number {
    return this.shapes.push({ ...this.spotOf(node), ...known }) - 1;
  }

  private interpret(node: AnyNode, frame: Frame): number {
    const read = (child: AnyNode): number => this.read(child, frame);
    if (isFunction(node)) {
      const shape = this.add(node, { hash: this.hashOf(node) });
      this.closures.set(shape, { callee: node, closure: frame });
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
        return this.add(node, { fields: node.properties.flatMap((property) => this.fields(property, frame)) });
      case "ArrayExpression":
        return this.add(node, { items: node.elements.flatMap((element) => this.items(element ?? node, frame)) });
      case "Identifier": {
        const binding = this.survey.bindingOf(node.name, node);
        const home = binding?.scope.type === "Program" ? this.top : frame;
        return this.either(node, binding?.assignments.flatMap((assignment) => this.assigned(assignment, home)) ?? []);
      }
      case "MemberExpression": {
        const [key, ...rest] = this.keyOf(node.property, node.computed, frame);
        return (rest.length === 0 ? fieldOf(this.shapes[read(node.object)], key)?.shape : undefined) ?? this.add(node);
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
        return this.call(node, frame);
      default:
        return this.add(node);
    }
  }

  private keyOf(key: AnyNode, computed: boolean, frame: Frame): string[] {
    const written = writtenKey({ key, computed });
    return written === undefined ? (this.shapes[this.read(key, frame)].text ?? ANY_TEXT) : [written];
  }

  private fields(property: ObjectExpression["properties"][number], frame: Frame): NonNullable<Shape["fields"]> {
    if (property.type === "SpreadElement") {
      const { fields } = this.shapes[this.read(property.argument, frame)];
      return fields ?? [{ ...this.spotOf(property.argument), shape: this.add(property.argument), key: ANY_TEXT }];
    }
    const key = this.keyOf(property.key, property.computed, frame);
    if (HEADERS.test(key[0]) || property.kind !== "init")
      return [{ ...this.spotOf(property.key), shape: this.add(property.key), key }];
    return [{ ...this.part(property.value, frame, property.key), key }];
  }

  private items(element: AnyNode, frame: Frame): NonNullable<Shape["items"]> {
    if (element.type !== "SpreadElement") return [this.part(element, frame)];
    const part = this.part(element.argument, frame);
    return this.shapes[part.shape].items ?? [{ ...part, shape: this.add(element.argument), many: true }];
  }

  private argument({ from }: Assignment, frame: Frame | undefined): ShapeUse | undefined {
    if (!("owner" in from) || !frame) return undefined;
    if (frame.callee !== from.owner) return this.argument({ from, keys: [] }, frame.closure);
    const given = frame.args[from.position];
    return given && frame.caller && this.part(given, frame.caller);
  }

  private assigned(assignment: Assignment, frame: Frame): number[] {
    const { from, keys } = assignment;
    let shape = "node" in from ? this.read(from.node, frame) : this.argument(assignment, frame)?.shape;
    for (const key of keys) shape = shape === undefined ? shape : fieldOf(this.shapes[shape], key)?.shape;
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

  private result(node: AnyNode, frame: Frame): number {
    const returns = this.survey.functions.get(frame.callee as FunctionNode)?.returns ?? [];
    return this.either(
      node,
      returns.map((returned) => this.read(returned, frame)),
    );
  }

  private call(node: CallExpression, frame: Frame): number {
    const called = this.enter(node.callee, node.arguments, frame);
    if (called) return this.result(node, called);
    const { name, receiver } = calleeOf(node);
    const [first] = node.arguments;
    if (first && RETURNS_ITS_ARGUMENT.has(name)) return this.read(first, frame);
    const mapper = first && name === "map" && this.enter(first, [], frame);
    if (mapper) {
      const shape = this.result(first, mapper);
      const { file, line } = this.shapes[shape];
      return this.add(node, { items: [{ file, line, shape, many: true }] });
    }
    const pairs = first && name === "fromEntries" && this.shapes[this.read(first, frame)].items;
    if (pairs) {
      const fields = pairs.flatMap((pair) => {
        const [key, value] = this.shapes[pair.shape].items ?? [];
        return value ? [{ ...key, shape: value.shape, key: this.shapes[key.shape].text ?? ANY_TEXT }] : [];
      });
      return this.add(node, { fields });
    }
    const inputs = [...(receiver ? [receiver] : []), ...node.arguments].map((input) => this.read(input, frame));
    return this.add(node, { call: { name, inputs } });
  }
}
