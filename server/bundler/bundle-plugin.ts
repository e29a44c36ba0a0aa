import { isBuiltin } from "node:module";
import { basename, isAbsolute, resolve } from "node:path";
import type { OnResolveArgs, OnResolveResult, Plugin, PluginBuild, ResolveResult } from "esbuild";
import { STAND_INS } from "../../shared/runtimes/registry.ts";
import type { BundleFiles } from "./bundle-files.ts";
import { type BundleInputs, packageName } from "./bundle-inputs.ts";
import type { LibraryCopies } from "./bundle-libraries.ts";
import { NAMESPACE, standIn, standInSource } from "./bundle-stand-ins.ts";
import { isInside } from "./confine.ts";
import type { FileTree } from "./file-tree.ts";
import { distFile, PACKAGE_ROOT } from "./package-files.ts";

interface PluginParts {
  root: string;
  /** The user's file, absolute. */
  entry: string;
  /** Packages that are inert although they are installed. */
  without: string[];
  files: BundleFiles;
  inputs: BundleInputs;
  libraries: LibraryCopies;
  tree: FileTree;
}

const LIBRARY = /^(xstate|zod|react|react-dom)(\/|$)/;
/** Goes with our own calls of esbuild's resolver, which come back to this plugin. */
const NESTED = { nested: true };

const virtual = (path: string): OnResolveResult => ({ path: path.slice(NAMESPACE.length + 1), namespace: NAMESPACE });
const missing = (name: string): OnResolveResult => virtual(standIn("missing", name));

/** Decides what each import of a workflow gets. */
export function importsPlugin({ root, entry, without, files, inputs, libraries, tree }: PluginParts): Plugin {
  function setup(build: PluginBuild): void {
    async function find({ path, kind }: OnResolveArgs, from: string): Promise<ResolveResult> {
      const wanted = isAbsolute(path) ? tree.onDisk(path) : path;
      const found = await build.resolve(wanted, { resolveDir: tree.onDisk(from), kind, pluginData: NESTED });
      return { ...found, path: tree.inCheckout(found.path) };
    }

    function admit(name: string, from: string): void {
      const folder = inputs.findPackage(name, from);
      if (folder) files.admit(folder);
    }

    async function library(args: OnResolveArgs): Promise<OnResolveResult> {
      const name = packageName(args.path);
      if (name.startsWith("react")) {
        const found = libraries.reactFile(name, args.path);
        if (found) files.admit(found.folder);
        return found ? { path: found.file } : missing(args.path);
      }
      if (name === "xstate") files.admit(libraries.xstateFolder);
      // Our Solmyr reader needs a zod as new as ours.
      const from = isInside(distFile(), args.importer) ? PACKAGE_ROOT : args.resolveDir;
      for (const home of libraries.searchFolders(name, from)) {
        admit(name, home);
        const { path, sideEffects, errors } = await find(args, home);
        if (errors.length === 0) return { path, sideEffects };
      }
      return { errors: [{ text: `can't find "${args.path}"` }] };
    }

    async function file(args: OnResolveArgs): Promise<OnResolveResult> {
      const { path, importer, resolveDir, kind } = args;
      // Only the user's own files have one.
      const ownImports = files.imports.get(importer);
      const isRelative = path.startsWith(".");
      const isBare = !isRelative && !isAbsolute(path);
      if (isBare) {
        if (without.includes(packageName(path))) return missing(path);
        admit(packageName(path), resolveDir);
        if (ownImports) inputs.addAliasCandidates(path);
      } else if (ownImports) {
        inputs.addCandidates(resolve(resolveDir, path));
      }

      const found = await find(args, resolveDir);
      const exists = found.errors.length === 0;
      const isUsable = exists && files.allows(found.path);
      if (isUsable && isRelative) ownImports?.add(found.path);
      if (path.endsWith(".mdx") && args.with.type !== "text") return missing(basename(path));
      // An `import()` or `require()` may sit in a task, which no replay runs.
      if (!isUsable && kind !== "import-statement") return missing(path);
      if (!exists) return isBare ? missing(path) : { errors: [{ text: `can't find "${path}"` }] };
      return { path: found.path, sideEffects: found.sideEffects, suffix: found.suffix };
    }

    function decide(args: OnResolveArgs): OnResolveResult | Promise<OnResolveResult> | undefined {
      const { path } = args;
      if (args.pluginData === NESTED) return undefined;
      if (path.startsWith(`${NAMESPACE}:`)) return virtual(path);
      if (path === "foldback/solmyr") return { path: distFile("solmyr.js") };
      if (path.endsWith("/jsx-dev-runtime")) return virtual(standIn("jsx-dev"));
      const maker = STAND_INS.find(({ packages }) => packages.test(path));
      if (maker) {
        const isJsx = path.endsWith("/jsx-runtime");
        return isJsx ? library({ ...args, path: "react/jsx-runtime" }) : virtual(standIn("standIn", maker.name));
      }
      if (isBuiltin(path) || /^(node:|bun:|bun$)/.test(path)) {
        return virtual(standIn("builtin", path.replace(/^node:/, "")));
      }
      // It would read the text of `.env`, which is never served.
      if (/^dotenv(\/config(\.js)?)?$/.test(path)) return virtual(standIn("builtin", path.replace(/\.js$/, "")));
      return LIBRARY.test(path) ? library(args) : file(args);
    }

    build.onResolve({ filter: /^[^.]/ }, decide);
    // A package's own relative imports need no decision, and there can be thousands.
    build.onResolve({ filter: /^\./ }, (args) => (files.imports.has(args.importer) ? decide(args) : undefined));
    build.onLoad({ filter: /./, namespace: NAMESPACE }, ({ path }) => ({
      contents: standInSource(path, entry, tree),
      resolveDir: root,
    }));
    build.onLoad({ filter: /./, namespace: "file" }, (args) =>
      files.load(args.path, args.with.type === "text" || args.suffix === "?raw"),
    );
  }

  return { name: "imports", setup };
}
