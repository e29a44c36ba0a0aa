import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import type { ReadRoutes, SyncRoutes, Transport } from "../../shared/queries/worker/reads.ts";
import type { StoredRow } from "../../shared/runs/row.ts";
import type { Run, RunRecord } from "../../shared/runs/run.ts";
import { runNotFound } from "../../shared/runs/run-not-found.ts";
import type { RunList } from "../../shared/runs/run-reader.ts";
import { PAGE_SEQS } from "../../shared/runs/run-source.ts";
import { errorOf, FoldbackError } from "../../shared/values/error.ts";
import { command, say } from "../../shared/values/sentence.ts";
import { BundleCache } from "../bundler/bundle-cache.ts";
import { marksOf } from "../bundler/file-marks.ts";
import { RunFeed } from "../sources/feed/run-feed.ts";
import { openRunSources, type RunSources } from "../sources/run-sources.ts";
import type { ProjectConfig } from "./find.ts";
import { machineFiles } from "./machine-files.ts";
import { envAnswer, fileAnswer } from "./sandbox-answers.ts";

/** Each route's answer, as JSON text. */
type Answers<Routes, Text> = {
  [Route in keyof Routes]: (query: Routes[Route] extends (query: infer Query) => unknown ? Query : never) => Text;
};

/** A line of the stream, or a batch of short runs, stops growing here. Runs left out of a batch are streamed. */
const CHARACTERS_AT_ONCE = 8 * 2 ** 20;
const json = JSON.stringify;

function lengthOf(row: StoredRow): number {
  if ("json" in row) return 100 + row.json.length;
  let length = 100;
  for (const column in row.cells) length += (row.cells[column] as string).length ?? 8;
  return length;
}

/** A project's runs and code. It is the far end of every worker's `Transport`. */
export class Project implements Transport {
  readonly name: string;
  readonly stores: RunSources;
  readonly feed: RunFeed;
  readonly sources: BundleCache;
  private hadDatabase = false;

  private readonly answers: Answers<ReadRoutes, Promise<string>> = {
    list: async () => json(await this.listRuns()),
    record: async ({ run }) => json(await this.record(run)),
    digest: async ({ run }) => json((await this.feed.digest(run)) ?? (await Promise.reject(runNotFound(run)))),
    runs: async ({ runs }) => json(await this.shortRuns(runs)),
    history: async ({ run }) => json(await this.stores.readHistory(run)),
    frame: async ({ run, frameNo }) => json((await this.stores.readFrame(run, frameNo)) ?? null),
    drift: async ({ run }) => json(await this.sources.drift(await this.record(run))),
    bundle: (wanted) => this.sources.bundleJson(wanted),
    outline: (wanted) => this.sources.outlineJson(wanted),
    origins: async ({ frames, ...wanted }) => json(await this.sources.origins(wanted, frames)),
  };

  private readonly syncAnswers: Answers<SyncRoutes, string> = {
    env: ({ name }) => json(envAnswer(name, this.config.env)),
    file: ({ path, content }) => {
      const answer = fileAnswer(this.config.root, path, content);
      if (answer.kind === "file" || answer.kind === "missing") this.sources.watch(marksOf([path]));
      return json(answer);
    },
  };

  constructor(readonly config: ProjectConfig) {
    this.name = basename(config.root);
    this.stores = openRunSources(config);
    this.feed = new RunFeed(this.stores);
    this.sources = new BundleCache(config.root);
  }

  async read(route: string, query: string): Promise<string> {
    if (!Object.hasOwn(this.answers, route)) return this.readSync(route, query);
    return this.answers[route as keyof ReadRoutes](JSON.parse(query));
  }

  readSync(route: string, query: string): string {
    if (!Object.hasOwn(this.syncAnswers, route)) throw new FoldbackError("NOT_FOUND", `There is no route "${route}".`);
    return this.syncAnswers[route as keyof SyncRoutes](JSON.parse(query));
  }

  async *pages(run: string, fromPage: number): AsyncGenerator<string> {
    for await (const page of this.feed.pages(run, fromPage)) {
      let [from, size] = [0, 0];
      for (const [index, row] of page.rows.entries()) {
        if (size > CHARACTERS_AT_ONCE) {
          yield json({ ...page, rows: page.rows.slice(from, index), more: true });
          [from, size] = [index, 0];
        }
        size += lengthOf(row);
      }
      yield json({ ...page, rows: page.rows.slice(from) });
    }
  }

  async record(id: string): Promise<RunRecord> {
    const record = await this.stores.readRun(id);
    if (!record) throw runNotFound(id);
    return record;
  }

  hasStore(): boolean {
    const { db, root } = this.config;
    return (
      (db !== null && (db.includes("://") || existsSync(db))) || existsSync(join(root, ".foldback", "foldback.db"))
    );
  }

  /** The runs of every store that can be read, and why the others can't. */
  async survey(): Promise<RunList> {
    const { runs, problems: all } = await this.stores.survey();
    // A project need not have a Smithers database. It is only missed once it has been there.
    this.hadDatabase ||= !all.some(({ code }) => code === "STORE_MISSING");
    const problems = all.filter(({ code }) => this.hadDatabase || code !== "STORE_MISSING");
    return { runs, problems: this.config.problem ? [this.config.problem, ...problems] : problems };
  }

  /** The same, but it fails where there is nothing to list. */
  async listRuns(): Promise<RunList> {
    const list = await this.survey();
    if (list.runs.length > 0) return list;
    if (list.problems.length > 0) throw errorOf(list.problems[0]);
    if (!this.hasStore()) throw this.nothingToOpen();
    return list;
  }

  nothingToOpen(): FoldbackError {
    const hasMachines = this.files([]).length > 0;
    const found = hasMachines ? "no database (smithers.db)" : "no database (smithers.db) and no machine";
    const next = hasMachines
      ? say`${command("foldback")} shows its machines, and ${command("foldback lint")} checks them.`
      : say`Run foldback in a Smithers project, name a database or a machine file, or try ${command("foldback demo")}.`;
    return new FoldbackError("NOTHING_TO_OPEN", say`Found ${found} in ${this.config.root}. ${next}`);
  }

  /** The file that the user named, the project's workflows, and any other that a run belongs to. */
  files(runs: Run[]): string[] {
    const { file, root } = this.config;
    const ofRuns = new Set(runs.flatMap(({ workflow }) => workflow ?? []));
    const present = [...ofRuns].filter((each) => fileAnswer(root, each, false).kind === "file");
    return [...new Set([...(file === null ? [] : [file]), ...machineFiles(root), ...present])];
  }

  private async shortRuns(ids: string[]): Promise<ReturnType<ReadRoutes["runs"]>> {
    const found: ReturnType<ReadRoutes["runs"]> = [];
    let room = CHARACTERS_AT_ONCE;
    const read = async (id: string): Promise<(typeof found)[number]> => {
      const record = room > 0 ? await this.stores.readRun(id) : undefined;
      if (!record || record.run.rows > PAGE_SEQS) return null;
      const store = await this.stores.storeOf(id);
      if ((await store.weigh(id, 0)).bytes > room) return null;
      const rows = await store.readRows(id, 0, Number.MAX_SAFE_INTEGER);
      for (const row of rows) room -= lengthOf(row);
      return { record, rows };
    };
    for (const id of ids) found.push(await read(id).catch(() => null));
    return found;
  }
}
