import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import type { BuildFailure } from "esbuild";
import { FoldbackError } from "../../shared/error.ts";
import type { Bundle } from "../../shared/replay/reads.ts";
import { type BundleNotes, ENTRY, standInPlugin } from "./bundle-plugin.ts";
import { confine, isInside, relativeTo, slashed } from "./confine.ts";

export interface Built {
  bundle: Bundle;
  sourceMap: string;
  /** The entry and all that it reaches by relative imports, relative to the root. */
  graph: string[];
}

const OLDEST_XSTATE = 19;

/** The files besides its own that decide how a file is bundled. */
function settingsOf(root: string, entry: string): string[] {
  const names = ["tsconfig.json", "package.json", "node_modules"];
  const files: string[] = [];
  for (let folder = dirname(entry); isInside(root, folder) && folder !== dirname(folder); folder = dirname(folder)) {
    files.push(...names.map((name) => join(folder, name)));
  }
  return files;
}

/** Adds to `inputs` every file that the result depends on, also where it throws. */
export async function buildBundle(root: string, file: string, without: string[], inputs: Set<string>): Promise<Built> {
  const entry = confine(root, file);
  if (entry === undefined) {
    throw new FoldbackError(
      "OUTSIDE_PROJECT",
      `${file} is outside the project. Use --project to name a folder that holds it.`,
    );
  }
  for (const path of [entry, ...settingsOf(root, entry)]) inputs.add(path);
  if (!existsSync(entry)) {
    throw new FoldbackError(
      "WORKFLOW_MISSING",
      `${file} is missing. Restore it, or check out the commit that the run used.`,
    );
  }
  const { build } = await import("esbuild");
  const notes: BundleNotes = { xstate: { version: "", own: false }, importedNames: new Set(), imports: new Map() };
  try {
    const { outputFiles, metafile } = await build({
      entryPoints: { bundle: ENTRY },
      absWorkingDir: root,
      outdir: root,
      write: false,
      bundle: true,
      metafile: true,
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
      plugins: [standInPlugin(root, entry, without, notes)],
    });
    refuseOldXState(notes.xstate.version);
    for (const path of Object.keys(metafile.inputs)) {
      // A package changes as a whole, so its manifest stands for its files.
      const manifest = path.match(/.*node_modules\/(@[^/]+\/)?[^/]+\//)?.[0].concat("package.json");
      if (!path.startsWith("foldback:")) inputs.add(resolve(root, manifest ?? path));
    }
    const output = (ending: string): string => outputFiles.find(({ path }) => path.endsWith(ending))?.text ?? "";
    const graph = new Set([entry]);
    for (const path of graph) for (const imported of notes.imports.get(path) ?? []) graph.add(imported);
    const importedNames = notes.importedNames.delete("*") ? [...notes.importedNames] : [];
    const bundle = { code: output(".js"), root: slashed(root), xstate: notes.xstate, importedNames };
    return { bundle, sourceMap: output(".map"), graph: [...graph].map((path) => relativeTo(root, path)) };
  } catch (error) {
    const [first] = (error as BuildFailure).errors ?? [];
    if (!first) throw error;
    const { file: at = file, line } = first.location?.file.startsWith("foldback:")
      ? { line: undefined }
      : (first.location ?? {});
    const where = line === undefined ? at : `${at}:${line}`;
    throw new FoldbackError("WORKFLOW_COMPILE_FAILED", `${where}: ${first.text.replace(/\.$/, "")}. Mend it and save.`);
  } finally {
    for (const path of notes.imports.keys()) inputs.add(path);
  }
}

function refuseOldXState(version: string): void {
  const [major, minor] = version.split(".").map(Number);
  if (major === 5 && minor >= OLDEST_XSTATE) return;
  throw new FoldbackError(
    "XSTATE_UNSUPPORTED",
    `The project has XState ${version}. Foldback needs version 5, from 5.${OLDEST_XSTATE} on.`,
  );
}
