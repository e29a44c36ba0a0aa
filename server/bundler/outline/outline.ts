import { LEAST_UPPER_BOUND, originalPositionFor, TraceMap } from "@jridgewell/trace-mapping";
import { type AnyNode, type Function as FunctionNode, parse, parseExpressionAt } from "acorn";
import type { Outline, Shape, Spot } from "../../../shared/machine/locate/outline.ts";
import { maskHeaders } from "./mask-headers.ts";
import { calleeOf, type Frame, ShapeReader } from "./shape-reader.ts";
import { Survey, writtenKey } from "./survey.ts";

const SYNTAX = {
  ecmaVersion: "latest",
  locations: true,
  allowAwaitOutsideFunction: true,
  allowImportExportEverywhere: true,
} as const;

const MOUNTS = new Set(["useSmithersMachine", "defineFold", "computeMachineState"]);
/** An object with one of these may be a machine or a Solmyr workflow, wherever it goes afterwards. */
const DEFINITION_KEYS = new Set(["states", "machine", "workflow"]);
const STATE_KEYS = new Set(["on", "always", "invoke", "meta"]);
const MOST_CALLERS = 200;

/** Neither a package, a virtual module nor a file outside the project. */
function isOwn(path: string): boolean {
  return !/(^|\/)node_modules\/|^[\w-]+:|^<|^\.\.\/|^\//.test(path);
}

/** A source map's paths may be percent-encoded, and a file's name may have a `%` of its own. */
function pathOf(source: string, code: string): string {
  if (!source.includes("%") || code.includes(`// ${source}\n`)) return source;
  return source.replace(/(?:%[\da-f]{2})+/gi, (bytes) => Buffer.from(bytes.replaceAll("%", ""), "hex").toString());
}

/** Empties the lines of other people's modules, which esbuild heads with a comment that gives their path. */
function ownCode(code: string, paths: Set<string>): string {
  let own = false;
  const lines = code.split("\n").map((line) => {
    const path = line.startsWith("// ") && line.slice(3);
    if (path && paths.has(path)) own = isOwn(path);
    return own ? line : "";
  });
  return lines.join("\n");
}

function masked(files: Outline["files"], shapes: Shape[]): Pick<Outline, "files" | "shapes"> {
  const { texts, hide } = maskHeaders(files.map(({ text }) => text));
  for (const shape of shapes) if (shape.text?.some((piece) => hide(piece) !== piece)) shape.text = undefined;
  return { files: files.map(({ path }, index) => ({ path, text: texts[index] })), shapes };
}

/** Each way in which the code around a node is called, and lastly none in particular. */
function framesOf(survey: Survey, reader: ShapeReader): (node: AnyNode) => Frame[] {
  const callers = new Map<FunctionNode | undefined, Survey["calls"]>();
  for (const call of survey.calls.filter(({ callee }) => callee.type === "Identifier")) {
    const callee = reader.enter(call.callee, [], reader.top)?.callee;
    if (callee?.params.length) callers.set(callee, [...(callers.get(callee) ?? []), call].slice(0, MOST_CALLERS));
  }
  function frames(node: AnyNode, levels: number): Frame[] {
    const calls = (levels > 0 && callers.get(survey.owners.get(node))) || [];
    const called = calls.flatMap((call) =>
      frames(call, levels - 1).flatMap((caller) => reader.enter(call.callee, call.arguments, caller) ?? []),
    );
    return [...called.slice(0, MOST_CALLERS), reader.top];
  }
  return (node) => frames(node, 2);
}

/** `code` is an unminified esbuild bundle, and the map's `sources` are relative to the project's root. */
export function outlineOf(code: string, sourceMap: string): Outline {
  const raw = JSON.parse(sourceMap);
  const paths: string[] = raw.sources.map((source: string) => pathOf(source, code));
  const map = new TraceMap({ ...raw, sourceRoot: undefined, sources: paths.map((_path, index) => String(index)) });
  const own = [...paths.keys()].filter((index) => isOwn(paths[index]));
  const files = own.map((index) => ({ path: paths[index], text: raw.sourcesContent?.[index] ?? "" }));
  const spotOf = ({ loc }: AnyNode | FunctionNode): Spot => {
    // A node may open with a bracket that the bundler added, which is mapped to whatever came before.
    const start = { line: 1, column: 0, ...loc?.start };
    const ahead = originalPositionFor(map, { ...start, bias: LEAST_UPPER_BOUND });
    const { source, line } = ahead.source === null ? originalPositionFor(map, start) : ahead;
    return { file: source === null ? -1 : own.indexOf(Number(source)), line: line ?? 1 };
  };

  const text = ownCode(code, new Set(paths));
  const survey = new Survey(parse(text, SYNTAX));
  const reader = new ShapeReader(text, survey, spotOf);
  const frames = framesOf(survey, reader);
  const definitions: Outline["definitions"] = [];
  const mounts: Outline["mounts"] = [];
  for (const call of survey.calls) {
    const { name, receiver } = calleeOf(call);
    const [first] = call.arguments;
    for (const frame of first && name === "createMachine" ? frames(call) : []) {
      definitions.push({ shape: reader.read(first, frame), setup: receiver && reader.read(receiver, frame) });
    }
    for (const frame of first && MOUNTS.has(name) ? frames(call) : []) {
      mounts.push(reader.part(call.arguments[call.arguments.length - 1], frame));
    }
  }
  for (const object of survey.objects) {
    const keys = object.properties.map((property) => (property.type === "Property" && writtenKey(property)) || "");
    const isState = keys.includes("description") && keys.some((key) => STATE_KEYS.has(key));
    if (isState || keys.some((key) => DEFINITION_KEYS.has(key)))
      definitions.push({ shape: reader.read(object, reader.top) });
  }
  const functions = [...survey.functions.keys()]
    .map((node) => ({ ...spotOf(node), hash: reader.hashOf(node) }))
    .filter(({ file }) => file >= 0);
  return { ...masked(files, reader.shapes), definitions, mounts, functions };
}

/** Of a file that doesn't parse, only the text is known. */
export function outlineOfJson(text: string, file: string): Outline {
  const files = [{ path: file, text }];
  try {
    const root = parseExpressionAt(text, 0, SYNTAX);
    const reader = new ShapeReader(text, new Survey(root), ({ loc }) => ({ file: 0, line: loc?.start.line ?? 1 }));
    const definitions = [{ shape: reader.read(root, reader.top) }];
    return { ...masked(files, reader.shapes), definitions, mounts: [], functions: [] };
  } catch {
    return { ...masked(files, []), definitions: [], mounts: [], functions: [] };
  }
}
