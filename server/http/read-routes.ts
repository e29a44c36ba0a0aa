import { randomUUID } from "node:crypto";
import { Hono } from "hono";
import type { Pulse } from "../../shared/queries/server-api.ts";
import { FoldbackError, problemOf } from "../../shared/values/error.ts";
import { exportHtml, exportJsonl } from "../project/export.ts";
import type { Project } from "../project/project.ts";
import { ProjectReads } from "../project/project-reads.ts";
import { startWorker } from "../project/start-worker.ts";
import { hashOf } from "../sources/feed/row-pages.ts";
import type { Env } from "./guards.ts";
import type { Listing } from "./listing.ts";

const JSON_TYPE = { "Content-Type": "application/json" };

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

export function readRoutes(project: Project, listing: Listing): Hono<Env> {
  const reads = new ProjectReads(project);
  const server = randomUUID();
  const firstCode = project.bundles.version();
  return new Hono<Env>()
    .get("/project", async (c) => c.json(await listing.get()))
    .get("/files", async (c) => c.json(project.files((await listing.get()).runs)))
    .get("/pulse", async (c) => {
      const runs: Pulse["runs"] = {};
      for (const id of c.req.queries("run") ?? []) {
        const digest = await project.runFeed.digest(id).catch(() => undefined);
        Object.defineProperty(runs, id, { value: digest ? hashOf([digest]) : null, enumerable: true });
      }
      const code = `${server} ${project.bundles.version() - firstCode}`;
      return c.json({ listing: (await listing.get()).version, code, runs } satisfies Pulse);
    })
    .get("/read/rows", (c) => {
      const pages = reads.pages(c.req.query("run") ?? "", Number(c.req.query("from")) || 0);
      return c.body(streamOf(withEnding(pages)), 200, { "Content-Type": "text/plain; charset=utf-8" });
    })
    .get("/read/:route", async (c) =>
      c.body(await reads.read(c.req.param("route"), c.req.query("q") ?? "{}"), 200, JSON_TYPE),
    )
    .get("/export", async (c) => {
      const { run = "", format } = c.req.query();
      if (format !== "html" && format !== "jsonl")
        throw new FoldbackError("BAD_REQUEST", "The format is html or jsonl.");
      const supervisor = startWorker(project.config);
      const headers = { "Content-Type": "application/octet-stream", "Content-Disposition": "attachment" };
      try {
        if (format === "html")
          return c.body(await exportHtml(project.config.root, supervisor.queries, run, false), 200, headers);
        return c.body(streamOf((await exportJsonl(supervisor.queries, run))[Symbol.iterator]()), 200, headers);
      } finally {
        supervisor.stop();
      }
    });
}
