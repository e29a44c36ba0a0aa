import { existsSync, readFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import { basename, dirname, extname, isAbsolute, join } from "node:path";
import type { Loader, OnLoadResult, OnResolveArgs, OnResolveResult, Plugin, PluginBuild } from "esbuild";
import { distFile, PACKAGE_ROOT } from "../package-files.ts";
import { confine, isInside, isSecretPath, relativeTo, slashed } from "./confine.ts";

// Decides what each import of a workflow gets. The modules written here call the `BundleHost` of
// shared/replay/sandbox/evaluate.ts, which the bundle knows as `__foldback`.

export const ENTRY = "foldback:entry";

/** What the plugin learned along the way. */
export interface BundleNotes {
  xstate: { version: string; own: boolean };
  importedNames: Set<string>;
  /** The project's files, and for each those that it imports by a relative path. */
  imports: Map<string, Set<string>>;
}

const SMITHERS = /^(smithers-orchestrator|smthrs|foldback)(\/|$)|^@(smithers-orchestrator|smthrs)\//;
const LIBRARY = /^(xstate|zod|react|react-dom)(\/|$)/;
const JSX_RUNTIME = /\/jsx(-dev)?-runtime$/;
const CODE: Record<string, Loader> = {
  ".ts": "ts",
  ".mts": "ts",
  ".cts": "ts",
  ".tsx": "tsx",
  ".js": "jsx",
  ".mjs": "jsx",
  ".cjs": "jsx",
  ".jsx": "jsx",
};
const TEXT = [".txt", ".md", ".sql", ".html", ".css", ".csv"];
const NESTED = { nested: true };

const text = JSON.stringify;
const virtual = (path: string): OnResolveResult => ({ path, namespace: "foldback" });

/** `entry` is the user's file, absolute. The packages in `without` are inert, installed or not. */
export function standInPlugin(root: string, entry: string, without: string[], notes: BundleNotes): Plugin {
  /** Packages that are linked from elsewhere, as in a workspace. */
  const linked = [distFile()];
  const homes = new Map<string, Promise<string>>();
  const isJson = entry.endsWith(".json");

  const find = async (
    build: PluginBuild,
    path: string,
    resolveDir: string,
    kind: OnResolveArgs["kind"] = "import-statement",
  ) => build.resolve(path, { resolveDir, kind, pluginData: NESTED });

  /** The folder from which a library is resolved: the entry's if the project has it, else ours. */
  function homeOf(build: PluginBuild, name: string, from: string): Promise<string> {
    // React and its renderer must be the same version, so they come as a pair.
    const needed = name.startsWith("react") ? ["react", "react-dom"] : [name];
    const key = `${needed} ${from}`;
    const home =
      homes.get(key) ??
      Promise.all(needed.map((each) => find(build, `${each}/package.json`, from))).then((found) =>
        found.every(({ errors }) => errors.length === 0)
          ? from
          : from === dirname(entry)
            ? PACKAGE_ROOT
            : homeOf(build, name, dirname(entry)),
      );
    homes.set(key, home);
    return home;
  }

  async function library(build: PluginBuild, { path, resolveDir, importer }: OnResolveArgs): Promise<OnResolveResult> {
    const [name] = path.split("/");
    const ours =
      importer === distFile("definitions.js") || importer === distFile("solmyr.js") || isInside(distFile(), importer);
    // Our Solmyr reader needs a zod as new as ours, and every machine of a bundle needs the same XState.
    const from = name === "zod" && ours ? PACKAGE_ROOT : name === "zod" && resolveDir ? resolveDir : dirname(entry);
    const home = await homeOf(build, name, from);
    if (name.startsWith("react")) {
      const manifest = await find(build, `${name}/package.json`, home);
      const part = path === name ? "" : `-${basename(path).replace("jsx-dev-", "jsx-")}`;
      const file = join(
        dirname(manifest.path),
        "cjs",
        `${name}${part.startsWith("-server") ? "-server-legacy.browser" : part}.production.js`,
      );
      return existsSync(file) ? { path: file } : virtual(`missing:${path}`);
    }
    if (name === "xstate") {
      const { version } = JSON.parse(readFileSync((await find(build, "xstate/package.json", home)).path, "utf8"));
      notes.xstate = { version, own: home !== PACKAGE_ROOT };
    }
    const found = await find(build, path, home);
    // A project's zod may be too old for the subpath that our setup asks for.
    const { path: file, errors, sideEffects } = found.errors.length > 0 ? await find(build, path, PACKAGE_ROOT) : found;
    return errors.length > 0 ? { errors } : { path: file, sideEffects };
  }

  async function resolve(build: PluginBuild, args: OnResolveArgs): Promise<OnResolveResult | undefined> {
    const { path, importer, resolveDir, kind } = args;
    if (args.pluginData === NESTED) return undefined;
    if (path.startsWith("foldback:")) return virtual(path.slice("foldback:".length));
    if (path === "foldback/solmyr") return { path: distFile("solmyr.js") };
    if (path.endsWith("/jsx-dev-runtime")) return virtual("jsx-dev");
    if (JSX_RUNTIME.test(path) && SMITHERS.test(path)) return library(build, { ...args, path: "react/jsx-runtime" });
    if (SMITHERS.test(path)) return virtual("smithers");
    if (isBuiltin(path) || /^(node:|bun:|bun$)/.test(path)) return virtual(`builtin:${path.replace(/^node:/, "")}`);
    if (LIBRARY.test(path)) return library(build, args);
    const bare = !path.startsWith(".") && !isAbsolute(path);
    if (bare && without.some((name) => `${path}/`.startsWith(`${name}/`))) return virtual(`missing:${path}`);
    if (path.endsWith(".mdx") && args.with.type !== "text") return virtual(`missing:${basename(path)}`);
    const found = await find(build, path, resolveDir, kind);
    const inPackage = importer.includes("node_modules");
    if (found.errors.length > 0)
      return bare || inPackage ? virtual(`missing:${path}`) : { errors: [{ text: `can't find "${path}"` }] };
    if (bare && !path.includes("..") && !isInside(root, found.path) && extname(found.path) in CODE)
      linked.push(packageAround(found.path));
    if (path.startsWith(".")) notes.imports.get(importer)?.add(found.path);
    return { path: found.path, sideEffects: found.sideEffects };
  }

  function loadFile(path: string, asText: boolean): OnLoadResult {
    const extension = extname(path);
    const packaged = path.split(/[\\/]/).includes("node_modules") || linked.some((folder) => isInside(folder, path));
    const allowed = packaged ? !isSecretPath(basename(path)) : confine(root, path) !== undefined;
    if (!allowed) {
      return {
        errors: [
          {
            text: `it imports ${basename(path)}, which is outside the project or private. Use --project to name a folder that holds it`,
          },
        ],
      };
    }
    if (!packaged) notes.imports.set(path, notes.imports.get(path) ?? new Set());
    const read = (): string => new TextDecoder().decode(readFileSync(path));
    if (asText || TEXT.includes(extension) || (isJson && path === entry)) return { contents: read(), loader: "text" };
    if (extension === ".json") return { contents: read(), loader: "json" };
    if (!(extension in CODE)) return { contents: `module.exports = __foldback.missing(${text(basename(path))})` };
    let contents = read();
    if (!packaged && /\bexport\s*\*/.test(contents)) notes.importedNames.add("*");
    for (const [, names] of packaged ? [] : contents.matchAll(/\bimport\s*(?:\w+\s*,\s*)?\{([^}]*)\}/g)) {
      for (const name of names.match(/[\w$]+/g) ?? []) notes.importedNames.add(name);
    }
    const isModule = /^\s*(import|export)\b/m.test(contents);
    if (isModule && /import\.meta|__dirname|__filename/.test(contents)) {
      contents += `\nimport __importMeta from ${text(`foldback:meta:${slashed(path)}`)};`;
    }
    return { contents, loader: CODE[extension] };
  }

  function loadVirtual(name: string): string {
    const [, kind, rest] = name.match(/^([^:]*):?(.*)$/s) as string[];
    if (kind === "meta") return `export default __foldback.importMeta(${text(rest)})`;
    if (kind === "jsx-dev") return `export { Fragment, jsx as jsxDEV } from "react/jsx-runtime"`;
    if (kind === "setup") {
      return `import React from "react"; import { renderToStaticMarkup } from "react-dom/server";
        import { object, boolean, string, array } from "zod/v4"; import { StateNode } from "xstate";
        globalThis.__importMeta = __foldback.importMeta(${text(slashed(entry))});
        __foldback.provide({ React, renderToStaticMarkup, z: { object, boolean, string, array } }, StateNode);`;
    }
    if (kind !== "entry") return `module.exports = __foldback.${kind}(${text(rest)})`;
    // Only a file that is no Smithers workflow can be a Solmyr one, and its reader is worth leaving out.
    const definitions = isJson || !/\bcreateSmithers\b|\bsmithers\s*\(/.test(readFileSync(entry, "utf8"));
    return `import "foldback:setup"; import * as file from ${text(`./${relativeTo(root, entry)}`)};
      ${definitions ? `import * as definitions from ${text(distFile("definitions.js"))};` : "const definitions = undefined;"}
      __foldback.loaded(file, definitions);`;
  }

  return {
    name: "stand-ins",
    setup(build) {
      // A package's own relative imports need no decision, and there can be thousands.
      build.onResolve({ filter: /^[^.]/ }, (args) => resolve(build, args));
      build.onResolve({ filter: /^\./ }, (args) =>
        args.importer.includes("node_modules") ? undefined : resolve(build, args),
      );
      build.onLoad({ filter: /./, namespace: "foldback" }, ({ path }) => ({
        contents: loadVirtual(path),
        resolveDir: root,
      }));
      build.onLoad({ filter: /./, namespace: "file" }, (args) =>
        /node_modules.(zod|xstate|react|react-dom)[\\/]/.test(args.path)
          ? undefined
          : loadFile(args.path, args.with.type === "text"),
      );
    },
  };
}

function packageAround(path: string): string {
  for (let folder = dirname(path); folder !== dirname(folder); folder = dirname(folder)) {
    if (existsSync(join(folder, "package.json"))) return folder;
  }
  return dirname(path);
}
