import { execFile } from "node:child_process";
import { realpathSync } from "node:fs";
import { devNull } from "node:os";
import { join } from "node:path";
import { FoldbackError } from "../../../shared/values/error.ts";

/** With these, no hook or daemon is started, and an index of our own leaves nothing in the repository. */
const SETTINGS = [
  `core.hooksPath=${devNull}`,
  "core.fsmonitor=false",
  "core.splitIndex=false",
  "core.sparseCheckout=false",
];
/** Git sets these for a hook, relative to a folder that need not be ours. */
const UNSET = { GIT_DIR: undefined, GIT_WORK_TREE: undefined, GIT_INDEX_FILE: undefined };
const SUBMODULE = "160000";
const NO_FILE = "000000";

interface GitOptions {
  input?: string;
  /** A file to use in place of the repository's index. */
  index?: string;
}

function git(cwd: string, words: string[], { input = "", index }: GitOptions = {}): Promise<string> {
  const args = [...SETTINGS.flatMap((setting) => ["-c", setting]), ...words];
  const env = { ...process.env, ...UNSET, GIT_INDEX_FILE: index };
  return new Promise((resolve, reject) => {
    const child = execFile(
      "git",
      args,
      { cwd, env, maxBuffer: Number.POSITIVE_INFINITY },
      (error, output, complaint) => {
        if (!error) resolve(output);
        else if (error.code !== "ENOENT")
          reject(new FoldbackError("GIT_FAILED", `Git says: ${complaint.trim() || error.message}`));
        else reject(new FoldbackError("GIT_MISSING", "Comparing with a git ref needs git, which is not on the PATH."));
      },
    );
    // Git may end without reading it.
    child.stdin?.on("error", () => {}).end(input);
  });
}

/** The fields of what git prints with `-z`. */
async function fieldsOf(cwd: string, words: string[]): Promise<string[]> {
  return (await git(cwd, words)).split("\0").slice(0, -1);
}

/** How a checkout differs from a commit, with paths relative to its top. It may name some files that are the same. */
export interface CheckoutChanges {
  /** The commit's files that are edited or gone. */
  changed: string[];
  /** The files that the commit lacks, other than those that git ignores, `.env` files and installed packages. */
  added: string[];
  submodules: { path: string; commit: string }[];
}

/** One commit of a repository. Only git's plumbing is used, which changes nothing there. */
export class Commit {
  constructor(
    /** The real path of the checkout's top folder. */
    readonly top: string,
    readonly id: string,
  ) {}

  static async find(ref: string, folder: string): Promise<Commit> {
    if (!/^[^-^]/.test(ref)) {
      throw new FoldbackError(
        "GIT_REF_INVALID",
        `"${ref}" is no git ref. Name a branch, a tag or a commit, such as HEAD.`,
      );
    }
    const top = await git(folder, ["rev-parse", "--show-toplevel"]).catch((error: FoldbackError) => {
      if (error.code === "GIT_MISSING") throw error;
      throw new FoldbackError("GIT_FAILED", `Found no git repository to use around ${folder}. ${error.message}`);
    });
    const resolve = async (name: string): Promise<string> =>
      (await git(folder, ["rev-parse", "--verify", name])).trim();
    try {
      // In two steps, as a ref such as `:/message` takes all that follows it.
      return new Commit(realpathSync(top.replace(/\n$/, "")), await resolve(`${await resolve(ref)}^{commit}`));
    } catch {
      throw new FoldbackError(
        "GIT_REF_INVALID",
        `The repository has no commit "${ref}". Check the name, and fetch it if the clone is shallow.`,
      );
    }
  }

  async changes(): Promise<CheckoutChanges> {
    const [fields, added] = await Promise.all([
      fieldsOf(this.top, ["diff-index", "--raw", "-z", "--no-renames", this.id, "--"]),
      fieldsOf(this.top, ["ls-files", "-z", "--others", "--exclude-standard", "-x", "node_modules", "-x", ".env*"]),
    ]);
    const changes: CheckoutChanges = { changed: [], added, submodules: [] };
    for (let index = 0; index < fields.length; index += 2) {
      const [mode, , commit] = fields[index].slice(1).split(" ");
      const path = fields[index + 1];
      if (mode === SUBMODULE) changes.submodules.push({ path, commit });
      else (mode === NO_FILE ? changes.added : changes.changed).push(path);
    }
    return changes;
  }

  /** Writes these of its files under a folder, as a checkout would. `index` is a file that this may write too. */
  async writeFiles(paths: string[], folder: string, index: string): Promise<void> {
    await git(this.top, ["read-tree", this.id], { index });
    await git(this.top, ["checkout-index", "-z", "--stdin", `--prefix=${folder}/`], { index, input: paths.join("\0") });
  }

  /** The folder of each `package.json` that the checkout has. */
  async packageFolders(): Promise<string[]> {
    const manifests = await fieldsOf(this.top, ["ls-files", "-z", "--", ":(glob)**/package.json"]);
    return manifests.map((manifest) => join(this.top, manifest, ".."));
  }

  /** The path that a file had in this commit, where git sees that it was renamed since. Both are absolute. */
  async formerPath(path: string): Promise<string | undefined> {
    const fields = await fieldsOf(this.top, [
      "diff-index",
      "--name-status",
      "-z",
      "-M",
      "--diff-filter=R",
      this.id,
      "--",
    ]);
    const at = fields.findIndex((field, index) => index % 3 === 2 && join(this.top, field) === path);
    return at < 0 ? undefined : join(this.top, fields[at - 1]);
  }

  ignores(path: string): Promise<boolean> {
    return git(this.top, ["check-ignore", "--quiet", "--", path]).then(
      () => true,
      () => false,
    );
  }
}
