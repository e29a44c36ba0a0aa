import { basename, extname, relative } from "node:path";
import type { Loader, OnLoadResult } from "esbuild";
import { withAdditions } from "./additions.ts";
import type { BundleInputs } from "./bundle-inputs.ts";
import { standIn } from "./bundle-stand-ins.ts";
import { COMPONENT_FILE, scriptOf } from "./component-script.ts";
import { confine, isInside, isSecretPath } from "./confine.ts";
import type { FileTree } from "./file-tree.ts";
import { isSharedCode, type Monorepo, monorepoAround } from "./monorepo.ts";
import { distFile } from "./package-files.ts";
import { readText } from "./read-text.ts";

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

export const OUT_OF_BOUNDS = "is outside the project or private";
const WHAT_CAN_BE_IMPORTED =
  "Import from the project, from an installed package, or from the same git repository or workspace, and nothing hidden";

/** The files that may go into a bundle, which are the project's, its monorepo's and its packages', and what each becomes there. */
export class BundleFiles {
  /** The user's own files, and for each those that it imports by a relative path. */
  readonly imports = new Map<string, Set<string>>();
  /** The real folders of the packages that were imported by name, wherever a link or a workspace puts them. */
  private readonly packages = new Set([distFile()]);
  private readonly monorepo: Monorepo | undefined;

  constructor(
    private readonly root: string,
    private readonly entry: string,
    private readonly inputs: BundleInputs,
    private readonly tree: FileTree,
  ) {
    this.monorepo = monorepoAround(root);
  }

  admit(packageFolder: string): void {
    this.packages.add(packageFolder);
  }

  isOwn(path: string): boolean {
    if (this.isInMonorepo(path)) return true;
    return confine(this.root, path) !== undefined && !relative(this.root, path).includes("node_modules");
  }

  allows(path: string): boolean {
    const inPackage = (folder: string): boolean => isInside(folder, path) && !isSecretPath(relative(folder, path));
    return [...this.packages].some(inPackage) || confine(this.root, path) !== undefined || this.isInMonorepo(path);
  }

  /** The file and all that it reaches by relative imports. */
  reachedFrom(entry: string): string[] {
    const reached = new Set([entry]);
    for (const path of reached) {
      for (const imported of this.imports.get(path) ?? []) reached.add(imported);
    }
    return [...reached];
  }

  load(path: string, asText: boolean): OnLoadResult {
    if (!this.allows(path)) {
      return { errors: [{ text: `it imports ${basename(path)}, which ${OUT_OF_BOUNDS}. ${WHAT_CAN_BE_IMPORTED}` }] };
    }
    if (this.isOwn(path)) {
      this.inputs.addOwnFile(path);
      this.imports.set(path, this.imports.get(path) ?? new Set());
    } else {
      this.inputs.paths.add(path);
    }
    const extension = extname(path).toLowerCase();
    const read = (): string => readText(this.tree.onDisk(path));
    if (asText || TEXT.includes(extension)) return { contents: read(), loader: "text" };
    // A machine in JSON is read from its text, so that a mistake in it gets its line.
    if (extension === ".json") return { contents: read(), loader: path === this.entry ? "text" : "json" };
    // A component that is only imported is there to be rendered, and is inert.
    if (path === this.entry && COMPONENT_FILE.test(path)) {
      const { code, loader } = scriptOf(read());
      return { contents: withAdditions(code, path), loader };
    }
    if (!Object.hasOwn(CODE, extension)) {
      return { contents: `module.exports = require(${JSON.stringify(standIn("missing", basename(path)))})` };
    }
    return { contents: withAdditions(read(), path), loader: CODE[extension] };
  }

  /** Outside the project, but beside it. Foldback itself may lie there too. */
  private isInMonorepo(path: string): boolean {
    if (!this.monorepo || isInside(this.root, path) || isInside(distFile(), path)) return false;
    return isSharedCode(this.monorepo, path);
  }
}
