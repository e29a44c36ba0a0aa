import type { Outline } from "../../machine/locate/outline.ts";
import type { StoredRow } from "../../runs/row.ts";
import type { CodeDrift, FrameSnapshot, RunHistory, RunRecord } from "../../runs/run.ts";
import type { RunList, RunReader, WholeRun } from "../../runs/run-reader.ts";
import type { RunSite } from "../../runs/run-site.ts";
import type { RowPage, RunDigest } from "../../runs/run-source.ts";
import type { TaskReader } from "../../runs/task-reader.ts";
import type {
  Bundle,
  BundleRequest,
  CodeReader,
  CodeVersion,
  EnvFileAnswer,
  EnvValues,
  FileAnswer,
  PureModuleName,
  SystemFact,
  VersionReader,
} from "../../sandbox/code-reader.ts";
import type { Fingerprint, SummaryGroup, SummaryStore } from "../summaries/summary-store.ts";

type TaskRoutes = {
  [Route in keyof TaskReader]: (query: Parameters<TaskReader[Route]>[0]) => Awaited<ReturnType<TaskReader[Route]>>;
};

/** Without `version`, a read is about today's code. */
type Versioned<Query> = Query & { version?: string };

/** All that a worker may ask of its project. Nothing here writes. */
export interface ReadRoutes extends TaskRoutes {
  list(query: object): RunList;
  record(query: { run: string }): RunRecord;
  digest(query: { run: string }): RunDigest;
  runs(query: { runs: string[] }): (WholeRun | null)[];
  history(query: { run: string }): RunHistory;
  frame(query: { run: string; frameNo: number }): FrameSnapshot | null;
  drift(query: { run: string }): CodeDrift;
  site(query: { run: string }): RunSite | null;
  kept(query: { runs?: string[] }): SummaryGroup[];
  fingerprints(query: { runs: string[] }): Fingerprint[];
  edition(query: BundleRequest): string;
  bundle(query: Versioned<BundleRequest>): Bundle;
  outline(query: Versioned<BundleRequest>): Outline;
  usesSmithers(query: { file: string }): boolean;
  origins(query: Versioned<BundleRequest & { frames: number[][] }>): { file: string; line: number }[];
  openVersion(query: { name: string }): CodeVersion;
  closeVersion(query: { version: string }): null;
}

/** Asked while the user's code runs, so answered at once. */
export interface SyncRoutes {
  file(query: Versioned<{ path: string; content: boolean }>): FileAnswer;
  env(query: Versioned<object>): EnvValues;
  envFile(query: Versioned<{ path: string }>): EnvFileAnswer;
  system(query: { fact: SystemFact }): unknown;
  pureModule(query: { name: PureModuleName }): string;
}

/** Carries reads as JSON text: over HTTP in a browser, and across the sandbox's edge in Node. */
export interface Transport {
  read(route: string, query: string): Promise<string>;
  readSync(route: string, query: string): string;
  /** One `RowPage` a line, from that page on. */
  pages(run: string, fromPage: number, lastSeq?: number): AsyncIterable<string>;
  /** Hands a list of `NewSummaries` to whoever may write to the cache. */
  keep?(summaries: string): void;
}

/** Puts together the pages that came in parts. */
async function* wholePages(lines: AsyncIterable<string>): AsyncGenerator<RowPage> {
  let earlierRows: StoredRow[] = [];
  for await (const line of lines) {
    const part: RowPage = JSON.parse(line);
    const rows = earlierRows.concat(part.rows);
    earlierRows = part.more ? rows : [];
    if (!part.more) yield { ...part, rows };
  }
}

/** A project's runs and code, as seen from the far end of a transport. The code is today's, or that `version`. */
export function readerOver(
  transport: Transport,
  version?: string,
): RunReader & CodeReader & VersionReader & SummaryStore {
  async function read<Route extends keyof ReadRoutes>(
    route: Route,
    query: Parameters<ReadRoutes[Route]>[0],
  ): Promise<ReturnType<ReadRoutes[Route]>> {
    return JSON.parse(await transport.read(route, JSON.stringify(query)));
  }

  function readSync<Route extends keyof SyncRoutes>(
    route: Route,
    query: Parameters<SyncRoutes[Route]>[0],
  ): ReturnType<SyncRoutes[Route]> {
    return JSON.parse(transport.readSync(route, JSON.stringify(query)));
  }

  return {
    list: () => read("list", {}),
    record: (run) => read("record", { run }),
    digest: (run) => read("digest", { run }),
    pages: (run, fromPage, lastSeq) => wholePages(transport.pages(run, fromPage, lastSeq)),
    shortRuns: (runs) => read("runs", { runs }),
    history: (run) => read("history", { run }),
    frame: (run, frameNo) => read("frame", { run, frameNo }),
    drift: (run) => read("drift", { run }),
    tasks: (query) => read("tasks", query),
    usage: (query) => read("usage", query),
    prompts: (query) => read("prompts", query),
    policies: (query) => read("policies", query),
    exchange: (query) => read("exchange", query),
    steps: (query) => read("steps", query),
    matches: (query) => read("matches", query),
    site: (run) => read("site", { run }),
    kept: (runs) => read("kept", { runs }),
    fingerprints: (runs) => read("fingerprints", { runs }),
    keep: (groups) => transport.keep?.(JSON.stringify(groups)),
    edition: (request) => read("edition", request),
    bundle: (request) => read("bundle", { ...request, version }),
    outline: (request) => read("outline", { ...request, version }),
    usesSmithers: (file) => read("usesSmithers", { file }),
    origins: (request, frames) => read("origins", { ...request, frames, version }),
    openVersion: (name) => read("openVersion", { name }),
    closeVersion: (id) => read("closeVersion", { version: id }),
    file: (path, content) => readSync("file", { path, content, version }),
    env: () => readSync("env", { version }),
    envFile: (path) => readSync("envFile", { path, version }),
    system: (fact) => readSync("system", { fact }),
    pureModule: (name) => readSync("pureModule", { name }),
  };
}
