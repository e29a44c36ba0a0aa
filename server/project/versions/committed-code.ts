import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type { BundleRequest, EnvFileAnswer, EnvValues, FileAnswer } from "../../../shared/sandbox/code-reader.ts";
import { FoldbackError } from "../../../shared/values/error.ts";
import { remembered } from "../../../shared/values/groups.ts";
import { buildBundle } from "../../bundler/bundle.ts";
import { BundleInputs } from "../../bundler/bundle-inputs.ts";
import { BundledFile, partsOf } from "../../bundler/bundled-file.ts";
import { relativeTo } from "../../bundler/confine.ts";
import { environmentOf } from "../environment.ts";
import type { ProjectConfig } from "../find.ts";
import { envAnswer, envFileAnswer, fileAnswer } from "../sandbox-answers.ts";
import { makeScratch, removeScratch } from "../scratch.ts";
import type { ProjectCode } from "./code-versions.ts";
import { CommitTree } from "./commit-tree.ts";
import { Commit } from "./git.ts";

/** The project's files at a git ref. Close it when done. */
export class CommittedCode implements ProjectCode {
  private readonly bundles = new Map<string, Promise<BundledFile>>();

  private constructor(
    private readonly config: ProjectConfig,
    private readonly commit: Commit,
    private readonly tree: CommitTree,
    readonly close: () => void,
  ) {}

  static async at(ref: string, config: ProjectConfig): Promise<CommittedCode> {
    const commit = await Commit.find(ref, config.root);
    const scratch = makeScratch();
    const close = (): void => removeScratch(scratch);
    try {
      return new CommittedCode(config, commit, await CommitTree.write(commit, config.root, scratch), close);
    } catch (error) {
      close();
      throw error;
    }
  }

  bundle(request: BundleRequest): Promise<BundledFile> {
    return remembered(this.bundles, JSON.stringify(request), () => this.build(request));
  }

  env(): EnvValues {
    return envAnswer(environmentOf(this.tree.onDisk(this.config.root), this.config.env));
  }

  envFile(path: string): EnvFileAnswer {
    return envFileAnswer(this.config.root, path, this.tree);
  }

  file(path: string, content: boolean): FileAnswer {
    return fileAnswer(this.config.root, path, content, this.tree);
  }

  private async build(request: BundleRequest): Promise<BundledFile> {
    const { root } = this.config;
    const file = await this.nameInCommit(request.file);
    const built = await buildBundle(root, file, request.without, new BundleInputs(), this.tree);
    const key = createHash("sha256").update(built.bundle.code).update(built.sourceMap).digest("hex");
    return new BundledFile(root, file, partsOf(built, key));
  }

  private async nameInCommit(file: string): Promise<string> {
    const { root } = this.config;
    const path = resolve(root, file);
    if (existsSync(this.tree.onDisk(path))) {
      if (!(await this.commit.ignores(path))) return file;
      throw new FoldbackError("WORKFLOW_UNTRACKED", `Git ignores ${file}, so it has no earlier version.`);
    }
    const former = await this.commit.formerPath(path);
    if (former === undefined) throw new FoldbackError("WORKFLOW_MISSING", `That commit has no ${file}.`);
    return relativeTo(root, former);
  }
}
