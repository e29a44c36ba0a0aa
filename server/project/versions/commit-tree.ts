// A commit's files in a temporary folder. Only those that differ from the checkout are written, and links lead to all
// the rest. So it is quick in a large repository, and has what git doesn't hold: node_modules, .env and built files.

import { existsSync, mkdirSync, readdirSync, symlinkSync } from "node:fs";
import { dirname, join, parse, relative } from "node:path";
import { isInside } from "../../bundler/confine.ts";
import type { FileTree } from "../../bundler/file-tree.ts";
import { foldersUpFrom } from "../../bundler/folders-up.ts";
import { isFolder } from "../../bundler/is-folder.ts";
import { Commit } from "./git.ts";
import { workspaceLinks } from "./workspace-links.ts";

/** What an import can use of the folders around a repository. */
const USED_FROM_ABOVE = ["node_modules", "package.json", "tsconfig.json", "jsconfig.json"];

function link(target: string, path: string): void {
  mkdirSync(dirname(path), { recursive: true });
  // On Windows, only a junction needs no special rights.
  symlinkSync(target, path, isFolder(target) ? "junction" : "file");
}

export class CommitTree implements FileTree {
  private readonly base: string;
  /** The checkout's paths at which the commit has something else, or nothing. */
  private readonly differing = new Set<string>();

  private constructor(
    private readonly top: string,
    private readonly scratch: string,
  ) {
    this.base = join(scratch, "tree");
  }

  /** `scratch` is an empty folder, by its real path. */
  static async write(commit: Commit, projectRoot: string, scratch: string): Promise<CommitTree> {
    const tree = new CommitTree(commit.top, scratch);
    await tree.writeChanges(commit);
    const installers = [...(await commit.packageFolders()), ...foldersUpFrom(projectRoot)];
    const links = [...workspaceLinks(tree, commit.top, tree.differing, installers)].filter(
      ([path]) => !tree.isReplaced(path),
    );
    for (const [path] of links) tree.differing.add(path);
    tree.linkTheRest();
    for (const [path, folder] of links) link(tree.onDisk(folder), tree.onDisk(path));
    return tree;
  }

  onDisk(path: string): string {
    return isInside(this.top, path) ? this.inBase(path) : path;
  }

  inCheckout(path: string): string {
    return isInside(this.base, path) ? join(parse(this.top).root, relative(this.base, path)) : path;
  }

  private inBase(path: string): string {
    return join(this.base, relative(parse(this.top).root, path));
  }

  private async writeChanges(commit: Commit): Promise<void> {
    const { changed, added, submodules } = await commit.changes();
    // Git ends the name of a repository inside this one with a slash.
    for (const path of [...changed, ...added]) this.differing.add(join(commit.top, path.replace(/\/$/, "")));
    if (changed.length > 0) await commit.writeFiles(changed, this.inBase(commit.top), join(this.scratch, "index"));
    for (const { path, commit: id } of submodules) {
      const top = join(commit.top, path);
      if (existsSync(join(top, ".git"))) await this.writeChanges(new Commit(top, id));
    }
  }

  /** The commit may have a file or a link where the checkout has a folder, and nothing may be written through that. */
  private isReplaced(path: string): boolean {
    return foldersUpFrom(path).some((each) => this.differing.has(each));
  }

  /** A folder is made only for what goes into it, so one that the commit lacks doesn't appear. */
  private linkTheRest(): void {
    const around = [...this.differing].flatMap((path) => foldersUpFrom(dirname(path)));
    const parted = new Set([this.top, ...around].filter((folder) => isInside(this.top, folder)));
    const inside = [...parted]
      .filter((folder) => isFolder(folder) && !this.isReplaced(folder))
      .flatMap((folder) => readdirSync(folder).map((name) => join(folder, name)));
    const above = foldersUpFrom(dirname(this.top)).flatMap((folder) =>
      USED_FROM_ABOVE.map((name) => join(folder, name)),
    );
    for (const path of [...inside, ...above.filter((each) => existsSync(each) && !isInside(each, this.top))]) {
      if (!this.differing.has(path) && !parted.has(path)) link(path, this.inBase(path));
    }
  }
}
