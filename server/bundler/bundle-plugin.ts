import { isBuiltin } from "node:module";
import { basename, isAbsolute, resolve } from "node:path";
import type { OnResolveArgs, OnResolveResult, Plugin, PluginBuild, ResolveResult } from "esbuild";
import { STAND_INS } from "../../shared/runtimes/registry.ts";
import type { BundleFiles } from "./bundle-files.ts";
import { type BundleInputs, packageName } from "./bundle-inputs.ts";
import type { Libraries } from "./bundle-libraries.ts";
import { NAMESPACE, standIn, standInSource } from "./bundle-stand-ins.ts";
import { isInside } from "./confine.ts";
import { distFile, PACKAGE_ROOT } from "./package-files.ts";

interface Setting {
  root: string;
  /** The user's file, absolute. */
  entry: string;
  /** Packages that are inert although they are installed. */
  without: string[];
  files: BundleFiles;
  inputs: BundleInputs;
  libraries: Libraries;
}

const LIBRARY = /^(xstate|zod|react|react-dom)(\/|$)/;
/** Marks our own questions to esbuild's resolver. */
const NESTED = { nested: true };

const virtual = (path: string): OnResolveResult => ({ path: path.slice(NAMESPACE.length + 1), namespace: NAMESPACE });
const missing = (name: string): OnResolveResult => virtual(standIn("missing", name));

/** Decides what each import of a workflow gets. */
export function importsPlugin({ root, entry, without, files, inputs, libraries }: Setting): Plugin {
  function setup(build: PluginBuild): void {
    const find = ({ path, kind }: OnResolveArgs, resolveDir: string): Promise<ResolveResult> =>
      build.resolve(path, { resolveDir, kind, pluginData: NESTED });

    function admit(name: string, from: string): void {
      const folder = inputs.installed(name, from);
      if (folder) files.admit(folder);
    }

    async function library(args: OnResolveArgs): Promise<OnResolveResult> {
      const name = packageName(args.path);
      if (name.startsWith("react")) {
        const found = libraries.reactFile(name, args.path);
        if (found) files.admit(found.folder);
        return found ? { path: found.file } : missing(args.path);
      }
      // Our Solmyr reader needs a zod as new as ours.
      for (const home of libraries.homes(name, isInside(distFile(), args.importer) ? PACKAGE_ROOT : args.resolveDir)) {
        admit(name, home);
        const { path, sideEffects, errors } = await find(args, home);
        if (errors.length === 0) return { path, sideEffects };
      }
      return { errors: [{ text: `can't find "${args.path}"` }] };
    }

    async function file(args: OnResolveArgs): Promise<OnResolveResult> {
      const { path, importer, resolveDir, kind } = args;
      const imported = files.imports.get(importer);
      const bare = !path.startsWith(".") && !isAbsolute(path);
      if (bare && without.includes(packageName(path))) return missing(path);
      if (bare) admit(packageName(path), resolveDir);
      if (imported && bare) inputs.aliasCandidates(path);
      else if (imported) inputs.candidates(resolve(resolveDir, path));
      const found = await find(args, resolveDir);
      const usable = found.errors.length === 0 && files.allows(found.path);
      if (usable && path.startsWith(".")) imported?.add(found.path);
      if (path.endsWith(".mdx") && args.with.type !== "text") return missing(basename(path));
      // An `import()` or `require()` may sit in a task, which no replay runs.
      if (!usable && kind !== "import-statement") return missing(path);
      if (found.errors.length > 0) return bare ? missing(path) : { errors: [{ text: `can't find "${path}"` }] };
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
      return LIBRARY.test(path) ? library(args) : file(args);
    }

    build.onResolve({ filter: /^[^.]/ }, decide);
    // A package's own relative imports need no decision, and there can be thousands.
    build.onResolve({ filter: /^\./ }, (args) => (files.imports.has(args.importer) ? decide(args) : undefined));
    build.onLoad({ filter: /./, namespace: NAMESPACE }, ({ path }) => ({
      contents: standInSource(path, entry),
      resolveDir: root,
    }));
    build.onLoad({ filter: /./, namespace: "file" }, (args) =>
      files.load(args.path, args.with.type === "text" || args.suffix === "?raw"),
    );
  }

  return { name: "imports", setup };
}
