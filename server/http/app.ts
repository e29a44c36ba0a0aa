import { readdirSync, readFileSync } from "node:fs";
import { type Context, Hono } from "hono";
import { getMimeType } from "hono/utils/mime";
import { FoldbackError, problemOf } from "../../shared/values/error.ts";
import { distFile } from "../bundler/package-files.ts";
import type { Project } from "../project/project.ts";
import { type Env, guards, workerPolicy } from "./guards.ts";
import { Listing } from "./listing.ts";
import { readRoutes } from "./read-routes.ts";
import { writeRoutes } from "./write-routes.ts";

function send(c: Context, file: string): Response {
  return c.body(readFileSync(file), 200, { "Content-Type": getMimeType(file) ?? "application/octet-stream" });
}

export function createApp(project: Project, token: string): Hono<Env> {
  const listing = new Listing(project);
  const app = new Hono<Env>().use(guards(token));
  app.route("/api", readRoutes(project, listing));
  app.route("/api/write", writeRoutes(project, listing));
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
  app.on("GET", ["/", "/runs", "/runs/:id", "/compare/:a/:b", "/machines"], (c) =>
    send(c, distFile("web", "index.html")),
  );
  app.onError((error, c) => {
    const problem = problemOf(error);
    if (problem.code.endsWith("NOT_FOUND")) return c.json(problem, 404);
    return c.json(problem, error instanceof FoldbackError || error instanceof SyntaxError ? 400 : 500);
  });
  return app;
}
