import { existsSync, realpathSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { foldersUpFrom } from "./folders-up.ts";
import { readTsconfig, type TsconfigReading } from "./tsconfig.ts";

const EXTENSIONS = [".tsx", ".ts", ".jsx", ".js", ".mts", ".cts", ".json"];

/** The package that a bare import names. */
export function packageName(path: string): string {
  return path.split("/", path.startsWith("@") ? 2 : 1).join("/");
}

/** Every path whose change could change a bundle, also those where there is no file yet. One too many does no harm. */
export class BundleInputs {
  readonly paths = new Set<string>();
  private readonly tsconfigs = new Map<string, TsconfigReading>();

  /** Adds a file of the user's, and those that decide how its imports are found. */
  addOwnFile(path: string): void {
    this.paths.add(path);
    for (const folder of foldersUpFrom(dirname(path))) {
      this.paths.add(join(folder, "package.json"));
      this.addTsconfig(join(folder, "tsconfig.json"));
      this.addTsconfig(join(folder, "jsconfig.json"));
    }
  }

  /** Adds the files that an import of this absolute path could come to mean. */
  addCandidates(path: string): void {
    if (!existsSync(path)) this.paths.add(path);
    const stem = path.replace(/\.[cm]?[jt]sx?$/, "");
    for (const extension of EXTENSIONS) {
      this.paths.add(stem + extension);
      this.paths.add(join(stem, `index${extension}`));
    }
  }

  /** The same for a bare import, should it be one of a tsconfig's aliases. */
  addAliasCandidates(specifier: string): void {
    for (const { aliasTargets } of this.tsconfigs.values()) {
      for (const target of aliasTargets?.(specifier) ?? []) this.addCandidates(resolve(target));
    }
  }

  /** The real folder of the package that is installed under that name, as seen from a folder. */
  findPackage(name: string, from: string): string | undefined {
    for (const folder of foldersUpFrom(from)) {
      const manifest = join(folder, "node_modules", name, "package.json");
      this.paths.add(manifest);
      if (existsSync(manifest)) return realpathSync(dirname(manifest));
      // An import can find a package that has no manifest.
      this.paths.add(dirname(manifest));
    }
    return undefined;
  }

  private addTsconfig(file: string): void {
    if (this.tsconfigs.has(file)) return;
    const tsconfig = readTsconfig(file);
    this.tsconfigs.set(file, tsconfig);
    for (const path of tsconfig.files) this.paths.add(path);
  }
}
