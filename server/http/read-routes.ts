import { randomUUID } from "node:crypto";
import { Hono } from "hono";
import { listSecretPaths } from "../../shared/queries/export/secret-paths.ts";
import { type Pulse, TEST_NOTES_HEADER, type TestNotes } from "../../shared/queries/server-api.ts";
import { FoldbackError, problemOf } from "../../shared/values/error.ts";
import { exportHtml, exportJsonl } from "../project/export.ts";
import type { Project } from "../project/project.ts";
import { ProjectReads, unknownRoute } from "../project/project-reads.ts";
import { startWorker } from "../project/start-worker.ts";
import type { EditBase } from "../project/versions/edit-base.ts";
import { hashOf } from "../sources/feed/row-pages.ts";
import type { Listing } from "./listing.ts";
import { EXPORT, EXPORT_TEST, jsonOfRequest, PULSE, parseRequest, READS, ROWS } from "./requests.ts";

const AS_JSON = { "Content-Type": "application/json" };
const AS_TEXT = { "Content-Type": "text/plain; charset=utf-8" };
const AS_DOWNLOAD = { "Content-Type": "application/octet-stream", "Content-Disposition": "attachment" };
const LONGEST_PATH = 150;

/** Takes the next line only when the client has taken the last, so a slow one costs no memory. */
function streamOf(lines: AsyncIterator<string> | Iterator<string>): ReadableStream<Uint8Array> {
  const encoder = new TextEncoder();
  return new ReadableStream({
    async pull(controller) {
      const { done, value } = await lines.next();
      if (done) controller.close();
      else controller.enqueue(encoder.encode(`${value}\n`));
    },
    cancel: async () => void (await lines.return?.()),
  });
}

/** The last line says how the stream ended, so that a cut connection is never taken for the end of a run. */
async function* withEnding(pages: AsyncIterable<string>): AsyncGenerator<string> {
  try {
    yield* pages;
    yield "end";
  } catch (error) {
    yield `error ${JSON.stringify(problemOf(error))}`;
  }
}

async function runStamp(project: Project, id: string): Promise<string | null> {
  const digest = await project.runFeed.digest(id).catch(() => undefined);
  return digest ? hashOf([digest]) : null;
}

async function exportOf(project: Project, run: string, format: "html" | "jsonl"): Promise<string | ReadableStream> {
  const worker = startWorker(project.config);
  try {
    if (format === "html") return await exportHtml(project.config.root, worker.queries, run, false);
    const { lines } = await exportJsonl(project.config.root, worker.queries, run);
    return streamOf(lines[Symbol.iterator]());
  } finally {
    worker.stop();
  }
}

/** The JSON Lines export, with `TestNotes` in a header. A run without states would make a test that checks nothing. */
async function testOf({ config }: Project, run: string): Promise<Response> {
  const worker = startWorker(config);
  try {
    const { lines, findSecrets, whyNoStates } = await exportJsonl(config.root, worker.queries, run);
    if (whyNoStates) throw new FoldbackError("NOTHING_TO_CHECK", `This run can't be saved as a test. ${whyNoStates}`);
    const notes: TestNotes = { secrets: listSecretPaths(findSecrets()).map((path) => path.slice(0, LONGEST_PATH)) };
    const headers = { ...AS_DOWNLOAD, [TEST_NOTES_HEADER]: encodeURIComponent(JSON.stringify(notes)) };
    return new Response(streamOf(lines[Symbol.iterator]()), { headers });
  } finally {
    worker.stop();
  }
}

export function readRoutes(project: Project, listing: Listing, base: EditBase): Hono {
  const reads = new ProjectReads(project, base);
  // Part of the code's stamp, so that a page reloads its workers after a restart of the server.
  const serverId = randomUUID();
  const routes = new Hono();

  routes.get("/project", async (c) => c.json(await listing.get()));

  routes.get("/files", async (c) => {
    const { runs } = await listing.get();
    return c.json(project.files(runs));
  });

  routes.get("/pulse", async (c) => {
    const { run: ids } = parseRequest(PULSE, c.req.queries());
    const stamps = new Map<string, string | null>();
    for (const id of ids) stamps.set(id, await runStamp(project, id));
    const code = `${serverId} ${base.id} ${project.bundles.version()}`;
    const { version } = await listing.get();
    return c.json({
      listing: version,
      code,
      editedBase: base.edited(),
      runs: Object.fromEntries(stamps),
    } satisfies Pulse);
  });

  routes.get("/read/rows", (c) => {
    const { run, from, last } = parseRequest(ROWS, c.req.query());
    return c.body(streamOf(withEnding(reads.pages(run, from, last))), 200, AS_TEXT);
  });

  routes.get("/read/:route", async (c) => {
    const route = c.req.param("route");
    if (!Object.hasOwn(READS, route)) throw unknownRoute(route);
    const query = parseRequest(READS[route as keyof typeof READS], jsonOfRequest(c.req.query("q") ?? "{}"));
    return c.body(await reads.read(route, JSON.stringify(query)), 200, AS_JSON);
  });

  routes.get("/export", async (c) => {
    const { run, format } = parseRequest(EXPORT, c.req.query());
    return c.body(await exportOf(project, run, format), 200, AS_DOWNLOAD);
  });

  routes.get("/export/test", (c) => testOf(project, parseRequest(EXPORT_TEST, c.req.query()).run));
  return routes;
}
