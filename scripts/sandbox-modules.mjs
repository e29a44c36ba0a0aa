// The build of the scripts that the sandbox loads on demand. See shared/sandbox/platform/pure-modules.ts.
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/** The sandbox provides these, so that all modules share one `Buffer` and one `EventEmitter`. */
const PROVIDED = /^(buffer|events|process\/?|stream|fs|os|path|url)$/;

function licenceOf(folder) {
  const file = readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
  const { name, license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  return `## ${name}\n\n${file ? readFileSync(join(folder, file), "utf8") : license}\n`;
}

const plugin = {
  name: "sandbox-modules",
  setup(build) {
    build.onResolve({ filter: PROVIDED }, ({ path }) => ({ path, external: true }));
    build.onEnd(({ metafile }) => {
      const paths = Object.keys(metafile?.inputs ?? {});
      const folders = new Set(paths.flatMap((path) => path.match(/^.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? []));
      writeFileSync("dist/modules/licenses.md", [...folders].filter(existsSync).map(licenceOf).join("\n"));
    });
  },
};

export const sandboxModules = {
  outdir: "dist/modules",
  format: "cjs",
  platform: "browser",
  // Names show in what `inspect` prints and in errors.
  minifyWhitespace: true,
  minifySyntax: true,
  metafile: true,
  define: { global: "globalThis" },
  plugins: [plugin],
  entryPoints: {
    assert: "assert/build/assert.js",
    buffer: "shared/sandbox/modules/buffer.ts",
    dotenv: "dotenv",
    events: "events/events.js",
    hashes: "shared/sandbox/modules/hashes.ts",
    language: "shared/sandbox/modules/language.ts",
    querystring: "shared/sandbox/modules/querystring.ts",
    stream: "readable-stream",
    string_decoder: "string_decoder/lib/string_decoder.js",
    util: "shared/sandbox/modules/util.ts",
  },
};
