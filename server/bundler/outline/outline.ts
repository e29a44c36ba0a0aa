import { LEAST_UPPER_BOUND, originalPositionFor, TraceMap } from "@jridgewell/trace-mapping";
import type { AnyNode, CallExpression, Function as FunctionNode, ObjectExpression } from "acorn";
import type { Outline, Shape, Spot } from "../../../shared/machine/locate/outline.ts";
import { addToGroup } from "../../../shared/values/groups.ts";
import { withoutAdditions } from "../additions.ts";
import { jsonShapes } from "./json-shapes.ts";
import { maskHeaders } from "./mask-headers.ts";
import { ownCode, parseBundle, sourcePaths } from "./own-code.ts";
import { ProgramIndex, writtenKey } from "./program-index.ts";
import { calleeOf, type Invocation, ShapeReader } from "./shape-reader.ts";

const MOUNTS = new Set(["useSmithersMachine", "defineFold", "computeMachineState"]);
/** An object with one of these may be a machine or a Solmyr workflow, wherever it goes afterwards. */
const DEFINITION_KEYS = new Set(["states", "machine", "workflow"]);
const STATE_KEYS = new Set(["on", "always", "invoke", "meta"]);
const MOST_CALLERS = 200;
/** A function's callers are followed, and theirs. */
const CALLER_LEVELS = 2;

function isInstalled(path: string): boolean {
  return path.split("/").includes("node_modules");
}

/** Neither a package, a virtual module nor a file outside the project. */
function isInProject(path: string): boolean {
  return !isInstalled(path) && !/^([\w-]+:|<|\.\.\/|\/)/.test(path);
}

function masked(files: Outline["files"], shapes: Shape[]): Pick<Outline, "files" | "shapes"> {
  const { texts, hide } = maskHeaders(files.map(({ text }) => text));
  for (const shape of shapes) {
    const holdsSecret = shape.text?.some((piece) => hide(piece) !== piece);
    if (holdsSecret) shape.text = undefined;
  }
  return { files: files.map(({ path }, index) => ({ path, text: texts[index] })), shapes };
}

/** Gives each way in which the function around a node is called, and lastly `top`, which stands for any other. */
type Invocations = (node: AnyNode) => Invocation[];

function invocationsOf(program: ProgramIndex, reader: ShapeReader): Invocations {
  const callsByFunction = new Map<FunctionNode | undefined, CallExpression[]>();
  for (const call of program.calls) {
    if (call.callee.type !== "Identifier") continue;
    const callee = reader.enter(call.callee, [], reader.top)?.callee;
    if (callee?.params.length) addToGroup(callsByFunction, callee, call);
  }

  function invocations(node: AnyNode, levels: number): Invocation[] {
    if (levels === 0) return [reader.top];
    const calls = callsByFunction.get(program.owners.get(node)) ?? [];
    const found = calls.slice(0, MOST_CALLERS).flatMap((call) => {
      const callers = invocations(call, levels - 1);
      return callers.flatMap((caller) => reader.enter(call.callee, call.arguments, caller) ?? []);
    });
    return [...found.slice(0, MOST_CALLERS), reader.top];
  }
  return (node) => invocations(node, CALLER_LEVELS);
}

/** What may be a machine's definition: the arguments of `createMachine`, and then any object that looks like one. */
function definitionsIn(program: ProgramIndex, reader: ShapeReader, invocations: Invocations): Outline["definitions"] {
  const definitions: Outline["definitions"] = [];
  for (const call of program.calls) {
    const { name, receiver } = calleeOf(call);
    const [config] = call.arguments;
    if (name !== "createMachine" || !config) continue;
    for (const invocation of invocations(call)) {
      definitions.push({
        shape: reader.read(config, invocation),
        setup: receiver && reader.read(receiver, invocation),
      });
    }
  }
  for (const object of program.objects.filter(looksLikeDefinition)) {
    definitions.push({ shape: reader.read(object, reader.top) });
  }
  return definitions;
}

function looksLikeDefinition({ properties }: ObjectExpression): boolean {
  const keys = properties.flatMap((property) => (property.type === "Property" ? (writtenKey(property) ?? []) : []));
  const isState = keys.includes("description") && keys.some((key) => STATE_KEYS.has(key));
  return isState || keys.some((key) => DEFINITION_KEYS.has(key));
}

function mountsIn(program: ProgramIndex, reader: ShapeReader, invocations: Invocations): Outline["mounts"] {
  return program.calls.flatMap((call) => {
    const options = call.arguments.at(-1);
    if (!options || !MOUNTS.has(calleeOf(call).name)) return [];
    return invocations(call).map((invocation) => reader.part(options, invocation));
  });
}

/**
 * `code` is an unminified esbuild bundle, and the map's `sources` are relative to the project's root. The files in
 * `graph` are the user's own, even where they lie beside the project.
 */
export function outlineOf(code: string, sourceMap: string, graph: string[] = []): Outline {
  const isOwn = (path: string): boolean => isInProject(path) || (graph.includes(path) && !isInstalled(path));
  const rawMap = JSON.parse(sourceMap);
  const paths = sourcePaths(rawMap, code);
  // The map names each file by its index, so that no path is resolved or encoded on the way back.
  const map = new TraceMap({ ...rawMap, sourceRoot: undefined, sources: paths.map((_path, index) => String(index)) });
  const ownIndexes = [...paths.keys()].filter((index) => isOwn(paths[index]));
  const files = ownIndexes.map((index) => ({
    path: paths[index],
    text: withoutAdditions(rawMap.sourcesContent?.[index] ?? ""),
  }));

  function spotOf({ loc }: AnyNode | FunctionNode): Spot {
    // A node may open with a bracket that the bundler added, which is mapped to whatever came before.
    const start = { line: 1, column: 0, ...loc?.start };
    const ahead = originalPositionFor(map, { ...start, bias: LEAST_UPPER_BOUND });
    const { source, line } = ahead.source === null ? originalPositionFor(map, start) : ahead;
    return { file: source === null ? -1 : ownIndexes.indexOf(Number(source)), line: line ?? 1 };
  }

  const text = ownCode(code, paths, isOwn);
  const program = new ProgramIndex(parseBundle(text));
  const reader = new ShapeReader(text, program, spotOf);
  const invocations = invocationsOf(program, reader);
  const definitions = definitionsIn(program, reader, invocations);
  const mounts = mountsIn(program, reader, invocations);
  const functions = [...program.functions.keys()]
    .map((node) => ({ ...spotOf(node), hash: reader.hashOf(node) }))
    .filter(({ file }) => file >= 0);
  return { ...masked(files, reader.shapes), definitions, mounts, functions };
}

/** Of a file that doesn't parse, only the text is known. */
export function outlineOfJson(text: string, file: string): Outline {
  const shapes = jsonShapes(text);
  const definitions = shapes.length > 0 ? [{ shape: shapes.length - 1 }] : [];
  return { ...masked([{ path: file, text }], shapes), definitions, mounts: [], functions: [] };
}
