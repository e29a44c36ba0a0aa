import type { ReadRoutes, SyncRoutes, Transport } from "../../shared/queries/worker/reads.ts";
import type { CodeDrift, RunRecord } from "../../shared/runs/run.ts";
import { runNotFound } from "../../shared/runs/run-not-found.ts";
import type { RunList } from "../../shared/runs/run-reader.ts";
import type { RunSite } from "../../shared/runs/run-site.ts";
import type { RunDigest } from "../../shared/runs/run-source.ts";
import { errorOf, FoldbackError } from "../../shared/values/error.ts";
import type { Project } from "./project.ts";
import { partsOf, readShortRuns } from "./row-batches.ts";
import { pureModuleAnswer, systemAnswer } from "./sandbox-answers.ts";
import { usesSmithers } from "./uses-smithers.ts";
import type { CodeVersions } from "./versions/code-versions.ts";
import { GitVersions } from "./versions/git-versions.ts";

/** What a worker sends with each route. */
export type RouteQueries<Routes> = {
  [Route in keyof Routes]: Routes[Route] extends (query: infer Sent) => unknown ? Sent : never;
};

type RouteHandlers<Routes, Result> = { [Route in keyof Routes]: (query: RouteQueries<Routes>[Route]) => Result };

const json = JSON.stringify;

export function unknownRoute(route: string): FoldbackError {
  return new FoldbackError("NOT_FOUND", `There is no route "${route}".`);
}

/** Answers a worker's reads of a project, as JSON text. It is the far end of every `Transport`. */
export class ProjectReads implements Transport {
  private readonly handlers: RouteHandlers<ReadRoutes, Promise<string>> = {
    list: async () => json(await this.list()),
    record: async ({ run }) => json(await this.record(run)),
    digest: async ({ run }) => json(await this.digest(run)),
    runs: async ({ runs }) => json(await readShortRuns(this.project.runSources, runs)),
    history: async ({ run }) => json(await this.project.runSources.readHistory(run)),
    frame: async ({ run, frameNo }) => json((await this.project.runSources.readFrame(run, frameNo)) ?? null),
    drift: async ({ run }) => json(await this.drift(run)),
    tasks: async (query) => json(await (await this.project.runSources.tasksOf(query.run)).tasks(query)),
    usage: async ({ runs }) => json(await this.project.runSources.readUsage(runs)),
    prompts: async (query) => json(await (await this.project.runSources.tasksOf(query.run)).prompts(query)),
    policies: async (query) => json(await (await this.project.runSources.tasksOf(query.run)).policies(query)),
    exchange: async (query) => json(await (await this.project.runSources.tasksOf(query.run)).exchange(query)),
    steps: async (query) => json(await (await this.project.runSources.tasksOf(query.run)).steps(query)),
    matches: async (query) => json(await (await this.project.runSources.tasksOf(query.run)).matches(query)),
    site: async ({ run }) => json(await this.site(run)),
    kept: ({ runs }) => this.project.summaries.find(runs),
    fingerprints: async ({ runs }) => json(await this.project.summaries.fingerprints(runs)),
    edition: async (request) => json(await this.project.bundles.edition(request)),
    bundle: async ({ version, ...request }) => (await this.versions.get(version).bundle(request)).parts.json,
    outline: async ({ version, ...request }) => (await this.versions.get(version).bundle(request)).outlineJson(),
    usesSmithers: async ({ file }) => json(usesSmithers(this.project.config.root, file)),
    origins: async ({ version, frames, ...request }) => {
      const bundled = await this.versions.get(version).bundle(request);
      return json(await bundled.origins(frames));
    },
    openVersion: async ({ name }) => json(await this.versions.open(name)),
    closeVersion: async ({ version }) => json(this.versions.close(version) ?? null),
  };

  private readonly syncHandlers: RouteHandlers<SyncRoutes, string> = {
    env: ({ version }) => json(this.versions.get(version).env()),
    envFile: ({ version, path }) => json(this.versions.get(version).envFile(path)),
    system: ({ fact }) => json(systemAnswer(fact)),
    pureModule: ({ name }) => json(pureModuleAnswer(name)),
    file: ({ version, path, content }) => json(this.versions.get(version).file(path, content)),
  };

  constructor(
    private readonly project: Project,
    private readonly versions: CodeVersions = new GitVersions(project),
  ) {}

  async read(route: string, query: string): Promise<string> {
    if (!Object.hasOwn(this.handlers, route)) return this.readSync(route, query);
    return this.handlers[route as keyof ReadRoutes](JSON.parse(query));
  }

  readSync(route: string, query: string): string {
    if (!Object.hasOwn(this.syncHandlers, route)) throw unknownRoute(route);
    return this.syncHandlers[route as keyof SyncRoutes](JSON.parse(query));
  }

  async *pages(run: string, fromPage: number, lastSeq?: number): AsyncGenerator<string> {
    const { runFeed } = this.project;
    for await (const page of lastSeq === undefined ? runFeed.pages(run, fromPage) : runFeed.pagesUpTo(run, lastSeq)) {
      for (const part of partsOf(page)) yield json(part);
    }
  }

  /** An empty list is only an answer where there is a store, and it could be read. */
  private async list(): Promise<RunList> {
    const list = await this.project.listRuns();
    if (list.runs.length > 0) return list;
    if (list.problems.length > 0) throw errorOf(list.problems[0]);
    if (!this.project.hasStore()) throw this.project.nothingToOpen();
    return list;
  }

  private async record(id: string): Promise<RunRecord> {
    const record = await this.project.runSources.readRun(id);
    if (!record) throw runNotFound(id);
    return record;
  }

  private async digest(id: string): Promise<RunDigest> {
    const digest = await this.project.runFeed.digest(id);
    if (!digest) throw runNotFound(id);
    return digest;
  }

  private async site(id: string): Promise<RunSite | null> {
    const { run } = await this.record(id);
    const store = await this.project.runSources.storeOf(id);
    return store.readSite?.(run) ?? null;
  }

  private async drift(id: string): Promise<CodeDrift> {
    const { runSources, bundles } = this.project;
    const record = await this.record(id);
    const store = await runSources.storeOf(id);
    return store.codeDrift?.(record, (file) => bundles.importGraph(file)) ?? "unknown";
  }
}
