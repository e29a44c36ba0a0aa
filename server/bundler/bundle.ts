import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { type BuildFailure, type BuildOptions, build, type Message } from "esbuild";
import type { Bundle } from "../../shared/sandbox/code-reader.ts";
import { replaceablePackage } from "../../shared/sandbox/packages.ts";
import { FoldbackError } from "../../shared/values/error.ts";
import { isJsonFile } from "../../shared/values/is-json-file.ts";
import { isAppendedLine } from "./additions.ts";
import { BundleFiles, OUT_OF_BOUNDS } from "./bundle-files.ts";
import type { BundleInputs } from "./bundle-inputs.ts";
import { LibraryCopies } from "./bundle-libraries.ts";
import { importsPlugin } from "./bundle-plugin.ts";
import { isWorkflowFile, NAMESPACE, standIn, withOpenBarrels } from "./bundle-stand-ins.ts";
import { confine, isInside, relativeTo, slashed } from "./confine.ts";
import { WORKING_TREE } from "./file-tree.ts";
import { distFile } from "./package-files.ts";
import { readText } from "./read-text.ts";

export interface BuiltBundle {
  bundle: Omit<Bundle, "edition">;
  sourceMap: string;
  /** The entry and all that it reaches by relative imports, relative to the root. */
  graph: string[];
  /** The entry's text, where that is a machine in JSON. */
  jsonText?: string;
}

const OPTIONS = {
  entryPoints: { bundle: standIn("entry") },
  write: false,
  bundle: true,
  format: "esm",
  platform: "neutral",
  mainFields: ["module", "main"],
  conditions: ["module"],
  target: "es2023",
  jsx: "automatic",
  charset: "utf8",
  sourcemap: "external",
  legalComments: "none",
  logLevel: "silent",
  define: { "import.meta": "__importMeta", __dirname: "__importMeta.dirname", __filename: "__importMeta.filename" },
} satisfies BuildOptions;

/** Adds to `inputs` all that the result depends on, also where it throws. A package that won't compile is inert. */
export async function buildBundle(
  root: string,
  file: string,
  without: string[],
  inputs: BundleInputs,
  tree = WORKING_TREE,
): Promise<BuiltBundle> {
  const entry = confine(root, file, tree);
  if (entry === undefined) {
    throw new FoldbackError(
      "OUTSIDE_PROJECT",
      `${file} ${OUT_OF_BOUNDS}. Use --project to name a folder that holds it.`,
    );
  }
  inputs.addOwnFile(resolve(root, file));
  if (!existsSync(tree.onDisk(entry))) {
    throw new FoldbackError(
      "WORKFLOW_MISSING",
      `${file} is missing. Restore it, or check out the commit that the run used.`,
    );
  }
  const files = new BundleFiles(root, entry, inputs, tree);
  const libraries = new LibraryCopies(entry, inputs);
  const plugins = [importsPlugin({ root, entry, without, files, inputs, libraries, tree })];
  try {
    // The parser loads while esbuild works.
    const [{ outputFiles }, { prepareCode }] = await Promise.all([
      build({ ...OPTIONS, absWorkingDir: root, outdir: root, plugins }),
      import("./prepare-code.ts"),
    ]);
    const output = (ending: string): string => outputFiles.find(({ path }) => path.endsWith(ending))?.text ?? "";
    const prepared = prepareCode({
      code: withOpenBarrels(output(".js")),
      sourceMap: output(".map"),
      entry: relativeTo(root, entry),
      isWorkflow: isWorkflowFile(tree.onDisk(entry)),
      isOwn: (path) => isUsersCode(root, path),
    });
    return {
      bundle: { ...prepared, root: slashed(root), xstate: libraries.xstate },
      sourceMap: output(".map"),
      graph: files.reachedFrom(entry).map((path) => relativeTo(root, path)),
      jsonText: isJsonFile(file) ? readText(tree.onDisk(entry)) : undefined,
    };
  } catch (error) {
    const { errors } = error as BuildFailure;
    if (!errors?.length) throw error;
    const broken = errors.flatMap(({ location }) => replaceablePackage(location?.file ?? "", without) ?? []);
    if (broken.length > 0) return buildBundle(root, file, [...without, ...new Set(broken)], inputs, tree);
    const message = describeError(errors[0], file, (path) => files.allows(resolve(root, path)));
    throw new FoldbackError("WORKFLOW_COMPILE_FAILED", `${message}. Mend it and save.`);
  }
}

/** A linked package counts too. `path` is as a source map has it. */
function isUsersCode(root: string, path: string): boolean {
  return !/(^|\/)node_modules\/|^[\w-]+:|^</.test(path) && !isInside(distFile(), resolve(root, path));
}

function describeError({ text, location }: Message, file: string, mayQuote: (path: string) => boolean): string {
  const cause = text.replace(/\.$/, "");
  if (!location || location.file.startsWith(`${NAMESPACE}:`)) return `${file}: ${cause}`;
  if (isAppendedLine(location.lineText)) return `${location.file}:${location.line - 1}: Unexpected end of file`;
  // esbuild reads whatever a tsconfig extends, and its message would quote that.
  return `${location.file}:${location.line}: ${mayQuote(location.file) ? cause : "it can't be parsed"}`;
}
