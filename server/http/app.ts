import { readdirSync, readFileSync } from "node:fs";
import { type Context, Hono } from "hono";
import { getMimeType } from "hono/utils/mime";
import { FoldbackError, hasCode, problemOf } from "../../shared/values/error.ts";
import { distFile } from "../bundler/package-files.ts";
import type { Project } from "../project/project.ts";
import { EditBase } from "../project/versions/edit-base.ts";
import { ownOriginOnly, protectiveHeaders, tokenRequired, workerPolicy, wrongTokenDropped } from "./guards.ts";
import { Listing } from "./listing.ts";
import { readRoutes } from "./read-routes.ts";
import { recordPath, recordRoute } from "./record-route.ts";
import { summaryRoute } from "./summary-route.ts";
import { writeRoutes } from "./write-routes.ts";

/** A slash in a run's id may be typed as it is. */
const PAGES = ["/", "/runs/:id", "/runs/*", "/compare/:a/:b", "/machines"];

function send(c: Context, file: string): Response {
  return c.body(readFileSync(file), 200, { "Content-Type": getMimeType(file) ?? "application/octet-stream" });
}

function statusOf(error: unknown): 400 | 404 | 500 {
  if (
    hasCode(
      error,
      "NOT_FOUND",
      "RUN_NOT_FOUND",
      "ROW_NOT_FOUND",
      "FRAME_NOT_FOUND",
      "MACHINE_NOT_FOUND",
      "PATH_NOT_FOUND",
    )
  )
    return 404;
  return error instanceof FoldbackError ? 400 : 500;
}

export function createApp(project: Project, token: string): Hono {
  const listing = new Listing(project, recordPath(token, project));
  // It is read while the browser opens. A failure is told to the page that asks.
  listing.get().catch(() => {});
  const base = new EditBase(project);
  const app = new Hono().use(protectiveHeaders);
  app.route("/record", recordRoute(project, token));
  app.use(ownOriginOnly);
  app.use("/api/*", tokenRequired(token));
  app.route("/api", readRoutes(project, listing, base));
  app.route("/api/summaries", summaryRoute(project.summaries));
  app.route("/api/write", writeRoutes(project.runSources, listing, base));

  // The rest is Foldback's own code, the same for every project. A browser asks for it without the token.
  app.get("/fold-worker.js", (c) => {
    c.header("Content-Security-Policy", workerPolicy(c));
    return send(c, distFile("fold-worker.js"));
  });
  app.get("/assets/:name", (c) => {
    const name = readdirSync(distFile("web", "assets")).find((each) => each === c.req.param("name"));
    // An asset's name holds a hash of its content.
    if (name) c.header("Cache-Control", "private, max-age=31536000, immutable");
    return name ? send(c, distFile("web", "assets", name)) : c.notFound();
  });
  app.on("GET", PAGES, wrongTokenDropped(token), (c) => send(c, distFile("web", "index.html")));
  app.notFound((c) =>
    c.text(`Foldback has nothing at this address. Its page is at ${new URL(c.req.url).origin}/`, 404),
  );
  app.onError((error, c) => c.json(problemOf(error), statusOf(error)));
  return app;
}
