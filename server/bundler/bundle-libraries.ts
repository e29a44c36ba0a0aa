import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { Bundle } from "../../shared/sandbox/code-reader.ts";
import { FoldbackError } from "../../shared/values/error.ts";
import type { BundleInputs } from "./bundle-inputs.ts";
import { PACKAGE_ROOT } from "./package-files.ts";
import { readText } from "./read-text.ts";

const OLDEST_XSTATE_MINOR = 19;

function versionOf(folder: string): string {
  return String(JSON.parse(readText(join(folder, "package.json"))).version);
}

/** Which copies of XState, zod and React a bundle gets: the project's, else ours. */
export class LibraryCopies {
  readonly xstate: Bundle["xstate"];
  readonly xstateFolder: string;
  private readonly xstateHome: string;
  private readonly reactHome: string;

  constructor(
    private readonly entry: string,
    private readonly inputs: BundleInputs,
  ) {
    const from = dirname(entry);
    const ownXState = inputs.findPackage("xstate", from);
    // Our copy is installed under another name. From inside its folder, it answers to `xstate`.
    this.xstateFolder = ownXState ?? (inputs.findPackage("xstate-fallback", PACKAGE_ROOT) as string);
    this.xstateHome = ownXState ? from : this.xstateFolder;
    this.xstate = { version: versionOf(this.xstateFolder), own: ownXState !== undefined };
    const [major, minor] = this.xstate.version.split(".").map(Number);
    if (major !== 5 || minor < OLDEST_XSTATE_MINOR) {
      throw new FoldbackError(
        "XSTATE_UNSUPPORTED",
        `The project has XState ${this.xstate.version}. Foldback needs version 5, from 5.${OLDEST_XSTATE_MINOR} on.`,
      );
    }
    // React and its renderer must be one version. Smithers needs 19, so an older pair serves something else.
    const [react, renderer] = ["react", "react-dom"].map((name) => {
      const folder = inputs.findPackage(name, from);
      return folder && versionOf(folder);
    });
    this.reactHome = react === renderer && react?.startsWith("19.") ? from : PACKAGE_ROOT;
  }

  /** The folders from which to resolve an import, best first. Every machine of a bundle needs the same XState. */
  searchFolders(name: string, from: string): string[] {
    // A project's zod may be too old for a subpath.
    return name === "xstate" ? [this.xstateHome] : [from, dirname(this.entry), PACKAGE_ROOT];
  }

  /** React's own entry files choose a build by `process.env`, and would bring both. */
  reactFile(name: string, path: string): { folder: string; file: string } | undefined {
    const folder = this.inputs.findPackage(name, this.reactHome) as string;
    const subpath = basename(path).replace(/^server.*/, "server-legacy.browser");
    const part = path === name ? "" : `-${subpath}`;
    const file = join(folder, "cjs", `${name}${part}.production.js`);
    return existsSync(file) ? { folder, file } : undefined;
  }
}
