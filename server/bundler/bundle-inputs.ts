import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";

const EXTENSIONS = [".tsx", ".ts", ".jsx", ".js", ".mts", ".cts", ".json"];

function foldersUpFrom(folder: string): string[] {
  return dirname(folder) === folder ? [folder] : [folder, ...foldersUpFrom(dirname(folder))];
}

/** The strings in a piece of JSON with comments. */
function stringsOf(text = ""): string[] {
  return Array.from(text.matchAll(/"([^"]*)"/g), ([, string]) => string);
}

/** The package that a bare import names. */
export function packageName(path: string): string {
  return path.split("/", path.startsWith("@") ? 2 : 1).join("/");
}

/** Every path whose change could change a bundle, also those where there is no file yet. One too many does no harm. */
export class BundleInputs {
  readonly paths = new Set<string>();
  private readonly configs = new Map<string, string>();

  /** A file of the project, and those that decide how its imports are found. */
  ownFile(path: string): void {
    this.paths.add(path);
    for (const folder of foldersUpFrom(dirname(path))) {
      this.paths.add(join(folder, "package.json"));
      for (const name of ["tsconfig.json", "jsconfig.json"]) this.config(join(folder, name));
    }
  }

  /** The files that an import of this absolute path could come to mean. */
  candidates(path: string): void {
    const stem = path.replace(/\.[cm]?[jt]sx?$/, "");
    if (!existsSync(path)) this.paths.add(path);
    for (const extension of EXTENSIONS) this.paths.add(stem + extension).add(join(stem, `index${extension}`));
  }

  /** The same for a bare import, should it be one of a tsconfig's aliases. */
  aliasCandidates(path: string): void {
    const bases = [...this.configs].flatMap(([file, text]) =>
      text ? [resolve(dirname(file), text.match(/"baseUrl"\s*:\s*"([^"]*)"/)?.[1] ?? ".")] : [],
    );
    for (const text of this.configs.values()) {
      const targets = text.includes('"baseUrl"') ? [path] : [];
      for (const [, pattern, list] of text.matchAll(/"([^"]*)"\s*:\s*\[([^\]]*)\]/g)) {
        const [start, end] = pattern.split("*");
        if (end === undefined ? path !== start : !path.startsWith(start) || !path.endsWith(end)) continue;
        const middle = path.slice(start.length, path.length - (end ?? "").length);
        targets.push(...stringsOf(list).map((target) => target.replace("*", () => middle)));
      }
      for (const target of targets) for (const base of bases) this.candidates(resolve(base, target));
    }
  }

  /** The real folder of the package that is installed under that name, as seen from a folder. */
  installed(name: string, from: string): string | undefined {
    for (const folder of foldersUpFrom(from)) {
      const manifest = join(folder, "node_modules", name, "package.json");
      this.paths.add(manifest);
      if (existsSync(manifest)) return realpathSync(dirname(manifest));
    }
    return undefined;
  }

  private config(file: string): void {
    if (this.configs.has(file)) return;
    const stats = existsSync(file) ? statSync(file) : undefined;
    const text = stats?.isFile() ? readFileSync(file, "utf8") : "";
    if (!stats?.isDirectory()) this.paths.add(file);
    this.configs.set(file, text);
    for (const base of stringsOf(text.match(/"extends"\s*:\s*(\[[^\]]*\]|"[^"]*")/)?.[1])) {
      const name = packageName(base);
      const installed = base.startsWith(".") ? undefined : this.installed(name, dirname(file));
      const path = installed ? installed + base.slice(name.length) : resolve(dirname(file), base);
      for (const each of [path, `${path}.json`, join(path, "tsconfig.json")]) this.config(each);
    }
  }
}
