import type { StoredRow } from "../rows/row.ts";
import type { FrameSnapshot, RunHistory, RunRecord } from "../rows/run.ts";
import type { RowPage, RunDigest } from "../rows/run-store.ts";
import type { Outline } from "../source/outline.ts";

/** A workflow or machine file, bundled for the sandbox. */
export interface Bundle {
  /** The body of an async function of `__foldback`, a `BundleHost`. */
  code: string;
  /** The project's root, absolute, with forward slashes. */
  root: string;
  xstate: { version: string; own: boolean };
}

/** How today's files compare with the hashes that Smithers recorded for a run. */
export type Drift = "same" | "entry" | "imports" | "unknown";

export type FileAnswer =
  | { kind: "file"; size: number; text?: string }
  | { kind: "folder"; entries?: { name: string; folder: boolean }[] }
  | { kind: "missing" | "refused" };

/** A value is withheld where it is a credential. */
export type EnvAnswer = { value: string | null } | { withheld: true };

/** All that the worker may ask for. Nothing here writes. */
export interface ReadRoutes {
  record(query: { run: string }): RunRecord;
  digest(query: { run: string }): RunDigest;
  /** Short runs, whole. One that can't be read is null. */
  runs(query: { runs: string[] }): ({ record: RunRecord; rows: StoredRow[] } | null)[];
  history(query: { run: string }): RunHistory;
  frame(query: { run: string; frameNo: number }): FrameSnapshot | null;
  drift(query: { run: string }): Drift;
  /** `without` names installed packages to replace by inert values. */
  bundle(query: { file: string; without: string[] }): Bundle;
  outline(query: { file: string; without: string[] }): Outline;
  /** Where lines and columns of a bundle came from. */
  origins(query: { file: string; without: string[]; frames: number[][] }): { file: string; line: number }[];
}

/** Asked while the user's code runs, so answered at once. */
export interface SyncRoutes {
  file(query: { path: string; content: boolean }): FileAnswer;
  env(query: { name: string }): EnvAnswer;
}

/** Carries reads as JSON text: over HTTP in a browser, and across the sandbox's edge in Node. */
export interface Transport {
  read(route: string, query: string): Promise<string>;
  readSync(route: string, query: string): string;
  /** One `RowPage` a line, from that page on. */
  pages(run: string, fromPage: number): AsyncIterable<string>;
}

/** Evaluates a script in the worker's global scope, and gives its value. */
export type RunScript = (source: string) => unknown;

type Routes = ReadRoutes & SyncRoutes;
type Query<Route extends keyof Routes> = Parameters<Routes[Route]>[0];

export class Reads {
  constructor(
    private readonly transport: Transport,
    readonly runScript: RunScript,
  ) {}

  async get<Route extends keyof ReadRoutes>(route: Route, query: Query<Route>): Promise<ReturnType<Routes[Route]>> {
    return JSON.parse(await this.transport.read(route, JSON.stringify(query)));
  }

  async *pages(run: string, fromPage: number): AsyncGenerator<RowPage> {
    let earlier: StoredRow[] = [];
    for await (const line of this.transport.pages(run, fromPage)) {
      const part: RowPage = JSON.parse(line);
      const rows = earlier.concat(part.rows);
      earlier = part.more ? rows : [];
      if (!part.more) yield { ...part, rows };
    }
  }

  now<Route extends keyof SyncRoutes>(route: Route, query: Query<Route>): ReturnType<Routes[Route]> {
    return JSON.parse(this.transport.readSync(route, JSON.stringify(query)));
  }
}
