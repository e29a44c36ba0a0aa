// Builds dist/. `--watch` rebuilds all but the page, which Vite's own server reloads. `--no-types` skips declarations.
import { execFileSync } from "node:child_process";
import { chmodSync, copyFileSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { build, context } from "esbuild";
import { sandboxModules } from "./sandbox-modules.mjs";

const watch = process.argv.includes("--watch");

/** The lint seldom parses a function, so the worker gets a copy of acorn that is set up on its first call. */
const lazyAcorn = {
  name: "lazy-acorn",
  setup(build) {
    const file = JSON.stringify(createRequire(import.meta.url).resolve("acorn"));
    const contents = `export const parseExpressionAt = (...args) => require(${file}).parseExpressionAt(...args);`;
    build.onResolve({ filter: /^acorn$/ }, ({ path }) => ({ path, namespace: "lazy" }));
    build.onLoad({ filter: /^acorn$/, namespace: "lazy" }, () => ({ contents, resolveDir: "." }));
  },
};

/** The command line's first file shares no chunk with the rest. */
const mainApart = {
  name: "main-apart",
  setup: (build) => build.onResolve({ filter: /^\.\/main\.ts$/ }, () => ({ path: "./main.js", external: true })),
};

/** V8 reads a script sooner if it is all ASCII, and esbuild leaves other characters in regexes and tagged templates. */
function rewriteInAscii(file) {
  const escaped = (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  writeFileSync(file, readFileSync(file, "utf8").replace(/[\u0080-\uffff]/g, escaped));
}

const common = { bundle: true, outdir: "dist", target: "es2023", logLevel: "warning" };
const modules = { ...common, format: "esm", platform: "node", splitting: true };
const commandLine = {
  ...modules,
  chunkNames: "chunks/[name]-[hash]",
  // The command line must start where no peer is installed, so it bundles whatever is not a dependency.
  external: Object.keys(JSON.parse(readFileSync("package.json", "utf8")).dependencies),
  conditions: ["module"],
  // Bundling the few parts that are used spares the start-up all of zod's files.
  alias: { "zod/mini": "./node_modules/zod/mini/index.js" },
};
// Node loads CommonJS sooner than it does modules.
const thread = {
  ...commandLine,
  format: "cjs",
  splitting: false,
  define: { "import.meta.url": "fileUrl" },
  external: commandLine.external.filter((name) => name !== "lru-cache"),
  supported: { "dynamic-import": false },
};
const builds = [
  { ...modules, plugins: [mainApart], entryPoints: { cli: "server/cli/start.ts" } },
  { ...commandLine, entryPoints: { main: "server/cli/main.ts" } },
  {
    ...thread,
    outExtension: { ".js": ".cjs" },
    banner: { js: '"use strict"; const fileUrl = require("node:url").pathToFileURL(__filename).href;' },
    entryPoints: { thread: "server/project/thread.ts" },
  },
  // This script and the engine's are expressions, which the thread evaluates with their compiled code.
  {
    ...thread,
    format: "iife",
    globalName: "reads",
    minifyWhitespace: true,
    banner: { js: "(require, fileUrl) => {" },
    footer: { js: "return reads; }" },
    entryPoints: { "thread-reads": "server/project/thread-reads.ts" },
  },
  {
    ...modules,
    chunkNames: "library/[name]-[hash]",
    packages: "external",
    alias: { acorn: "#acorn" },
    external: ["#acorn"],
    entryPoints: {
      xstate: "shared/library/xstate.ts",
      solmyr: "shared/library/solmyr.ts",
      definitions: "shared/library/definitions.ts",
      smithers: "server/library/smithers.ts",
      store: "server/library/store.ts",
      vite: "server/library/vite.ts",
      "lazy-acorn": "server/library/lazy-acorn.ts",
    },
  },
  // What `foldback record` loads into a program. Only CommonJS can be loaded first in every process and thread.
  {
    ...common,
    format: "cjs",
    platform: "node",
    outExtension: { ".js": ".cjs" },
    entryPoints: { "record-preload": "server/recording/preload.ts" },
  },
  { ...modules, splitting: false, entryPoints: { "record-loader": "server/recording/loader.ts" } },
  // What records in a page.
  { ...common, format: "esm", target: "es2022", minify: true, entryPoints: { record: "shared/library/record.ts" } },
  {
    ...common,
    format: "iife",
    globalName: "foldback",
    entryPoints: { "vite-page": "shared/runtimes/actors/senders/vite-page.ts" },
  },
  // What runs beside workflow code, in Node and in the browser.
  {
    ...common,
    format: "iife",
    globalName: "engine",
    footer: { js: "engine;" },
    plugins: [lazyAcorn],
    minify: true,
    entryPoints: { engine: "shared/queries/worker/serve.ts" },
  },
  { ...common, format: "iife", minify: true, entryPoints: { "fold-worker": "web/state/worker/fold-worker.ts" } },
  { ...common, ...sandboxModules },
];

if (watch) {
  for (const options of builds) await (await context(options)).watch();
} else {
  rmSync("dist", { recursive: true, force: true });
  await Promise.all(builds.map(build));
  chmodSync("dist/cli.js", 0o755);
  for (const file of ["dist/engine.js", "dist/thread-reads.js"]) rewriteInAscii(file);
  await (await import("vite")).build({ logLevel: "warn" });
  copyFileSync("node_modules/elkjs/LICENSE.md", "dist/web/elk-license.md");
  copyFileSync("node_modules/acorn/LICENSE", "dist/acorn-license.txt");
  if (!process.argv.includes("--no-types")) {
    execFileSync(process.execPath, ["node_modules/typescript/bin/tsc", "-p", "tsconfig.library.json"], {
      stdio: "inherit",
    });
  }
}
