import { existsSync } from "node:fs";
import { basename } from "node:path";
import type { Run } from "../../shared/runs/run.ts";
import type { RunList } from "../../shared/runs/run-reader.ts";
import { FoldbackError, hasCode } from "../../shared/values/error.ts";
import { command, say } from "../../shared/values/sentence.ts";
import { BundleCache } from "../bundler/bundle-cache.ts";
import { RunFeed } from "../sources/feed/run-feed.ts";
import { openRunSources } from "../sources/open-sources.ts";
import { storeAbandoned } from "../sources/own/incoming/spooled-sender.ts";
import type { RunSources } from "../sources/run-sources.ts";
import type { ProjectConfig } from "./find.ts";
import { POSTGRES_URL } from "./find-database.ts";
import { machineFiles } from "./machine-files.ts";
import { fileAnswer } from "./sandbox-answers.ts";
import { SummaryCache } from "./summary-cache.ts";

/** A project's runs and code. */
export class Project {
  readonly name: string;
  readonly runSources: RunSources;
  readonly runFeed: RunFeed;
  readonly bundles: BundleCache;
  readonly summaries: SummaryCache;
  private hadDatabase = false;

  constructor(readonly config: ProjectConfig) {
    this.name = basename(config.root);
    this.runSources = openRunSources(config);
    storeAbandoned(this.runSources.own);
    this.runFeed = new RunFeed(this.runSources);
    this.bundles = new BundleCache(config.root);
    this.summaries = new SummaryCache(config, this.runSources);
  }

  /** The runs of every store that can be read, and why the others can't. */
  async listRuns(): Promise<RunList> {
    storeAbandoned(this.runSources.own);
    const { runs, problems } = await this.runSources.list();
    const others = problems.filter((problem) => !hasCode(problem, "STORE_MISSING"));
    if (others.length === problems.length) this.hadDatabase = true;
    // A project need not have a database. One is only missed once it has been there.
    const reported = this.hadDatabase ? problems : others;
    return { runs, problems: this.config.problem ? [this.config.problem, ...reported] : reported };
  }

  hasStore(): boolean {
    const { db } = this.config;
    const hasDatabase = db !== null && (POSTGRES_URL.test(db) || existsSync(db));
    return hasDatabase || existsSync(this.runSources.own.file);
  }

  /** The file that the user named, the project's workflows, and any other that one of the runs belongs to. */
  files(runs: Run[]): string[] {
    const { file, root } = this.config;
    const named = file === null ? [] : [file];
    const ofRuns = new Set(runs.flatMap(({ workflow }) => workflow ?? []));
    const present = [...ofRuns].filter((each) => fileAnswer(root, each, false).kind === "file");
    return [...new Set([...named, ...machineFiles(root), ...present])];
  }

  nothingToOpen(): FoldbackError {
    const hasMachines = this.files([]).length > 0;
    const found = hasMachines ? "no database (smithers.db)" : "no database (smithers.db) and no machine";
    const next = hasMachines
      ? say`${command("foldback")} shows its machines, and ${command("foldback lint")} checks them.`
      : say`Record a program with ${command("foldback record -- COMMAND")}, name a database or a machine file, or try ${command("foldback demo")}.`;
    const elsewhere = "If the runs are kept elsewhere, name their database with --db.";
    return new FoldbackError("NOTHING_TO_OPEN", say`Found ${found} in ${this.config.root}. ${elsewhere} ${next}`);
  }
}
