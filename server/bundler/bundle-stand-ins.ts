import { readFileSync } from "node:fs";
import { XSTATE_EXPORTS } from "../../shared/machine/xstate/xstate-exports.ts";
import { isJsonFile } from "../../shared/values/is-json-file.ts";
import { slashed } from "./confine.ts";
import type { FileTree } from "./file-tree.ts";
import { distFile } from "./package-files.ts";

// The modules that exist only in a bundle. They call the `BundleHost` of shared/sandbox/bundle-host.ts, which the
// bundle knows as `__foldback`.

export const NAMESPACE = "foldback";

type StandInKind = "entry" | "setup" | "jsx-dev" | "standIn" | "builtin" | "missing" | "meta";

const quote = JSON.stringify;

/** The path by which a stand-in is imported. */
export function standIn(kind: StandInKind, name?: string): string {
  return `${NAMESPACE}:${kind}${name === undefined ? "" : `:${name}`}`;
}

/** `path` is without the namespace, and `entry` is the user's file. */
export function standInSource(path: string, entry: string, tree: FileTree): string {
  const [, kind, name] = path.match(/^([^:]*):?(.*)$/s) as [string, StandInKind, string];
  switch (kind) {
    case "entry":
      return entrySource(entry, tree);
    case "setup":
      return `import React from "react"; import { renderToStaticMarkup } from "react-dom/server";
        import { object, boolean, string, array } from "zod/v4"; import { ${XSTATE_EXPORTS} } from "xstate";
        globalThis.__importMeta = __foldback.importMeta(${quote(slashed(entry))});
        __foldback.provide({ React, renderToStaticMarkup, z: { object, boolean, string, array } });
        __foldback.watchMachines({ ${XSTATE_EXPORTS} });`;
    case "jsx-dev":
      return `export { Fragment, jsx as jsxDEV } from "react/jsx-runtime"`;
    case "meta":
      return `export default __foldback.importMeta(${quote(name)})`;
    default:
      return `module.exports = __foldback.${kind}(${quote(name)})`;
  }
}

export function isWorkflowFile(path: string): boolean {
  return !isJsonFile(path) && /\bcreateSmithers\b|\bsmithers\s*\(/.test(readFileSync(path, "utf8"));
}

function entrySource(entry: string, tree: FileTree): string {
  // Only a file that is no Smithers workflow can be a Solmyr one, and its reader is worth leaving out.
  const definitions = isWorkflowFile(tree.onDisk(entry))
    ? "const definitions = undefined;"
    : `import * as definitions from ${quote(distFile("definitions.js"))};`;
  return `import ${quote(standIn("setup"))};
    import * as file from ${quote(entry)};
    ${definitions}
    __foldback.loaded(file, definitions);`;
}

/** esbuild's helper for `export *` copies the names that a module has, but a stand-in has every name. */
export function withOpenBarrels(code: string): string {
  return code.replace(/^var __reExport = (.*);$/m, "var __reExport = __foldback.reExport($1);");
}
