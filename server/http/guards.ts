import { createHash, timingSafeEqual } from "node:crypto";
import type { Context, MiddlewareHandler } from "hono";
import { deleteCookie, getCookie } from "hono/cookie";
import { readOnlyToken } from "../../shared/queries/server-api.ts";
import { FoldbackError, problemOf } from "../../shared/values/error.ts";
import { command, say } from "../../shared/values/sentence.ts";

const PAGE_POLICY = [
  "default-src 'self'",
  "style-src 'self' 'unsafe-inline'",
  "img-src 'self' data:",
  "font-src data:",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join("; ");

/** Any port, as a tunnel may forward another one to ours. */
const LOOPBACK_HOST = /^(127\.0\.0\.1|localhost)(:\d+)?$/;
const LOCAL_ORIGIN = /^https?:\/\/(127(\.\d+){3}|\[::1\]|([\w-]+\.)*localhost)(:\d+)?$/;
const WRONG_HOST = "Foldback answers only at 127.0.0.1 or localhost.";
const WORKER_ROUTES = "/api/read/";
/** Release 0.1 set it for a year, and browsers send it to every port of the host. */
const OLD_COOKIE = "foldback_token";

/** Workflow code runs under this. It can evaluate code and call the read routes, and reach nothing else. */
export function workerPolicy(c: Context): string {
  return `default-src 'none'; script-src 'unsafe-eval'; connect-src http://${c.req.header("host")}${WORKER_ROUTES}`;
}

export const protectiveHeaders: MiddlewareHandler = (c, next) => {
  c.header("Content-Security-Policy", PAGE_POLICY);
  c.header("X-Content-Type-Options", "nosniff");
  c.header("Referrer-Policy", "same-origin");
  c.header("Cache-Control", "no-store");
  c.header("Cross-Origin-Resource-Policy", "same-origin");
  // These two also let the page share memory with its worker, to see code that never ends.
  c.header("Cross-Origin-Opener-Policy", "same-origin");
  c.header("Cross-Origin-Embedder-Policy", "require-corp");
  if (getCookie(c, OLD_COOKIE) !== undefined) deleteCookie(c, OLD_COOKIE, { path: "/" });
  return next();
};

function isForeign(c: Context, host: string): boolean {
  // Another site may link to a page, but not call the API.
  const site = c.req.header("sec-fetch-site") ?? "none";
  if (c.req.path.startsWith("/api/") && site !== "same-origin" && site !== "none") return true;
  const origin = c.req.header("origin");
  if (origin !== undefined) return origin !== `http://${host}`;
  return c.req.method !== "GET" && c.req.method !== "HEAD";
}

/** Lets in only requests for a loopback Host, from our own Origin. */
export const ownOriginOnly: MiddlewareHandler = async (c, next) => {
  const host = c.req.header("host") ?? "";
  if (!LOOPBACK_HOST.test(host)) return c.text(WRONG_HOST, 403);
  if (isForeign(c, host)) return c.text("Foldback answers only its own pages.", 403);
  return next();
};

/** Lets in only requests for a loopback Host, from a program or from a page that this computer serves. */
export const localOriginsOnly: MiddlewareHandler = async (c, next) => {
  if (!LOOPBACK_HOST.test(c.req.header("host") ?? "")) return c.text(WRONG_HOST, 403);
  const origin = c.req.header("origin");
  if (origin === undefined) return next();
  if (!LOCAL_ORIGIN.test(origin)) return c.text("Foldback takes recordings only from pages on localhost.", 403);
  c.header("Access-Control-Allow-Origin", origin);
  return next();
};

/** Takes the same time wherever they differ. */
export function isSame(a: string, b: string): boolean {
  const [left, right] = [a, b].map((text) => createHash("sha256").update(text).digest());
  return timingSafeEqual(left, right);
}

/** For the API. The token comes as `Authorization: Bearer TOKEN`, or in the address. */
export function tokenRequired(token: string): MiddlewareHandler {
  return async (c, next) => {
    const given = c.req.header("authorization")?.match(/^Bearer (.*)$/)?.[1] ?? c.req.query("token") ?? "";
    const isWorkerRead = c.req.path.startsWith(WORKER_ROUTES) && isSame(given, readOnlyToken(token));
    if (isWorkerRead || isSame(given, token)) return next();
    const message = say`Foldback needs its token. Open the whole address that ${command("foldback")} printed.`;
    return c.json(problemOf(new FoldbackError("TOKEN_NEEDED", message)), 401);
  };
}

/** For pages, which keep the token that their address holds. A link with a wrong one must not displace the right one. */
export function wrongTokenDropped(token: string): MiddlewareHandler {
  return async (c, next) => {
    const url = new URL(c.req.url);
    const given = url.searchParams.get("token");
    if (given === null || isSame(given, token)) return next();
    url.searchParams.delete("token");
    return c.redirect(url.pathname + url.search);
  };
}
