import { readFileSync } from "node:fs";
import { basename, extname, relative } from "node:path";
import type { Loader, OnLoadResult } from "esbuild";
import type { BundleInputs } from "./bundle-inputs.ts";
import { standIn } from "./bundle-stand-ins.ts";
import { confine, isInside, isSecretPath, slashed } from "./confine.ts";
import { distFile } from "./package-files.ts";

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
/** esbuild follows a file's last such comment, to any file on the disk. */
const NO_SOURCE_MAP = "\n//# sourceMappingURL=none:";

export const OUT_OF_BOUNDS = "is outside the project or private. Use --project to name a folder that holds it";

/** The files that may go into a bundle, which are the project's and its packages', and what each becomes there. */
export class BundleFiles {
  /** The project's files, and for each those that it imports by a relative path. */
  readonly imports = new Map<string, Set<string>>();
  /** The real folders of the packages that were imported by name, wherever a link or a workspace puts them. */
  private readonly packages = new Set([distFile()]);

  constructor(
    private readonly root: string,
    private readonly entry: string,
    private readonly inputs: BundleInputs,
  ) {}

  admit(packageFolder: string): void {
    this.packages.add(packageFolder);
  }

  isOwn(path: string): boolean {
    return confine(this.root, path) !== undefined && !relative(this.root, path).includes("node_modules");
  }

  allows(path: string): boolean {
    const inPackage = (folder: string): boolean => isInside(folder, path) && !isSecretPath(relative(folder, path));
    return [...this.packages].some(inPackage) || confine(this.root, path) !== undefined;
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
    if (!this.allows(path)) return { errors: [{ text: `it imports ${basename(path)}, which ${OUT_OF_BOUNDS}` }] };
    if (this.isOwn(path)) {
      this.inputs.addOwnFile(path);
      this.imports.set(path, this.imports.get(path) ?? new Set());
    } else {
      this.inputs.paths.add(path);
    }
    const extension = extname(path).toLowerCase();
    const read = (): string => new TextDecoder().decode(readFileSync(path));
    if (asText || TEXT.includes(extension)) return { contents: read(), loader: "text" };
    // A machine in JSON is read from its text, so that a mistake in it gets its line.
    if (extension === ".json") return { contents: read(), loader: path === this.entry ? "text" : "json" };
    if (!Object.hasOwn(CODE, extension)) {
      return { contents: `module.exports = require(${JSON.stringify(standIn("missing", basename(path)))})` };
    }
    return { contents: withImportMeta(read(), path) + NO_SOURCE_MAP, loader: CODE[extension] };
  }
}

/** The bundler turns `import.meta`, `__dirname` and `__filename` into reads of `__importMeta`. No line moves. */
function withImportMeta(code: string, path: string): string {
  if (!/import\.meta|__dirname|__filename/.test(code)) return code;
  const from = JSON.stringify(standIn("meta", slashed(path)));
  const isModule = /(^|[;}])\s*(import|export)\s*[\s{*"']|import\.meta/m.test(code) && !path.endsWith(".cjs");
  if (isModule) return `${code}\nimport __importMeta from ${from};`;
  return `var __importMeta = require(${from}).default;${code.replace(/^#!/, "//")}`;
}
