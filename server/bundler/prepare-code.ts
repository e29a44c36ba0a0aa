import type { AnyNode } from "acorn";
import type { Bundle } from "../../shared/sandbox/code-reader.ts";
import { replaceablePackage } from "../../shared/sandbox/packages.ts";
import { browserReads } from "./browser-reads.ts";
import { COMPONENT_FILE } from "./component-script.ts";
import { type Prefix, withPrefixes } from "./edits.ts";
import { liftedCalls, type OwnCode, scriptStatements, switchedOff } from "./lift/lift.ts";
import { ownCode, parseBundle, sourcePaths } from "./outline/own-code.ts";
import { mayRemember } from "./slice/may-remember.ts";
import { stateSliceOf } from "./slice/state-slice.ts";
import { SyntaxTree } from "./slice/syntax-tree.ts";
import { WrittenNames } from "./written-names.ts";

interface BuiltCode {
  /** An unminified esbuild bundle. */
  code: string;
  sourceMap: string;
  /** As the source map names it. */
  entry: string;
  /** A Smithers workflow runs in Bun, and its machines are found by rendering it. */
  isWorkflow: boolean;
  /** Asked with each path of the source map. */
  isOwn(path: string): boolean;
}

/** Lifted calls are compiled only when they are needed, and must then see the bundle's variables. */
const OPEN_SCOPE = "__foldback.lifted.openScope((__code) => eval(__code));";
/** Besides those that every replay has. */
const STATELESS_PACKAGES = ["scheduler", "foldback"];

/** What is done to the user's part of a bundle, and what is read from it, before the sandbox gets it. */
export function prepareCode(built: BuiltCode): Omit<Bundle, "edition" | "root" | "xstate"> {
  const { sourceMap, entry, isWorkflow, isOwn } = built;
  // Nearly all of a map comes after its list of sources.
  const head = sourceMap.slice(0, sourceMap.indexOf(',\n  "sourcesContent"'));
  const paths = sourcePaths(JSON.parse(`${head}}`), built.code);
  let { code } = built;
  let entryLines: string[] | undefined;
  const names = new WrittenNames(() => {
    const texts: string[] = JSON.parse(sourceMap).sourcesContent;
    return texts.filter((_, index) => isOwn(paths[index]));
  });
  const writtenName = (name: string): string => names.of(name);

  function isInEntry({ loc }: AnyNode): boolean {
    entryLines ??= ownCode(code, paths, (path) => path === entry).split("\n");
    return Boolean(loc && entryLines[loc.start.line - 1]);
  }

  function read(): OwnCode {
    const text = ownCode(code, paths, isOwn);
    const own = { text, tree: new SyntaxTree(parseBundle(text)), isInEntry, writtenName };
    return { ...own, script: COMPONENT_FILE.test(entry) ? scriptStatements(own) : [] };
  }

  let own = read();
  function insert(prefixes: Prefix[]): void {
    if (prefixes.length === 0) return;
    code = withPrefixes(code, prefixes);
    own = read();
  }

  if (!isWorkflow) insert(browserReads(own.tree));
  const lifted = isWorkflow ? [] : liftedCalls(own);
  insert(switchedOff(own.script));
  const hasOtherPackage = paths.some((path) => !isOwn(path) && replaceablePackage(path, STATELESS_PACKAGES));
  return {
    code: lifted.length > 0 ? OPEN_SCOPE + code : code,
    slice: stateSliceOf(own.tree),
    liftedCalls: lifted,
    renamed: names.renamedIn(own.tree),
    isStateless: !hasOtherPackage && !mayRemember(own.tree),
  };
}
