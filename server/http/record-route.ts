import { createHmac } from "node:crypto";
import { Hono, type MiddlewareHandler } from "hono";
import { bodyLimit } from "hono/body-limit";
import { LIMITS } from "../../shared/values/limits.ts";
import type { Project } from "../project/project.ts";
import { PostReceiver, RECORDING_POST } from "../recording/post-receiver.ts";
import { isSame, localOriginsOnly } from "./guards.ts";
import { jsonOfRequest, parseRequest } from "./requests.ts";

/** Its key tells nothing of the token, outlasts a restart, and fits no other project that is served on the same port. */
export function recordPath(token: string, { config }: Project): string {
  return `/record/${createHmac("sha256", token).update(config.root).digest("hex").slice(0, 32)}`;
}

/** The one route that other origins may call. It adds recordings, and answers only with what it refused. */
export function recordRoute(project: Project, token: string): Hono {
  const path = recordPath(token, project);
  const receiver = new PostReceiver(project.runSources.own, project.config.root);
  const keyRequired: MiddlewareHandler = async (c, next) => {
    if (isSame(c.req.path, path)) return next();
    return c.json({ message: "This is not the URL that this project's inspector shows." }, 401);
  };
  const tooLarge = { message: `A message can be at most ${LIMITS.payloadBytes / 2 ** 20} MB.` };
  const sizeLimit = bodyLimit({ maxSize: LIMITS.payloadBytes, onError: (c) => c.json(tooLarge, 413) });

  const routes = new Hono().use(localOriginsOnly);
  routes.options("*", (c) => c.body(null, 204, { "Access-Control-Allow-Headers": "Content-Type" }));
  routes.post("*", keyRequired, sizeLimit, async (c) => {
    const post = parseRequest(RECORDING_POST, jsonOfRequest(await c.req.text()));
    const refused = receiver.receive(post, c.req.header("origin") === undefined ? "program" : "page");
    return c.json({ refused }, refused.length > 0 ? 400 : 200);
  });
  routes.all("*", (c) => c.text("This URL is for recordTo, from foldback/record. It has nothing to show.", 405));
  return routes;
}
