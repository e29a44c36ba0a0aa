import { createHash, timingSafeEqual } from "node:crypto";
import type { Context, MiddlewareHandler } from "hono";
import { getCookie, setCookie } from "hono/cookie";

const COOKIE = "foldback_token";
const A_YEAR = 365 * 24 * 60 * 60;

const PAGE_POLICY = [
  "default-src 'self'",
  "style-src 'self' 'unsafe-inline'",
  "img-src 'self' data:",
  "font-src data:",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join("; ");

/** Workflow code runs under this. It can evaluate code and call the read routes, and reach nothing else. */
export function workerPolicy(c: Context): string {
  return `default-src 'none'; script-src 'unsafe-eval'; connect-src http://${c.req.header("host")}/api/read/`;
}

function same(a: string, b: string): boolean {
  const [left, right] = [a, b].map((text) => createHash("sha256").update(text).digest());
  return timingSafeEqual(left, right);
}

/** Lets in only this user's own pages: a loopback Host, our own Origin, and the token. */
export function guards(token: string): MiddlewareHandler {
  return async (c, next) => {
    c.header("Content-Security-Policy", PAGE_POLICY);
    c.header("X-Content-Type-Options", "nosniff");
    c.header("Referrer-Policy", "same-origin");
    c.header("Cache-Control", "no-store");
    c.header("Cross-Origin-Resource-Policy", "same-origin");
    // These two also let the page share memory with its worker, to see code that never ends.
    c.header("Cross-Origin-Opener-Policy", "same-origin");
    c.header("Cross-Origin-Embedder-Policy", "require-corp");

    const host = c.req.header("host") ?? "";
    // Any port, as a tunnel may forward another one to ours.
    if (!/^(127\.0\.0\.1|localhost)(:\d+)?$/.test(host))
      return c.text("Foldback answers only at 127.0.0.1 or localhost.", 403);
    const origin = c.req.header("origin");
    const reads = c.req.method === "GET" || c.req.method === "HEAD";
    const foreignSite =
      c.req.path.startsWith("/api/") && !["same-origin", "none", undefined].includes(c.req.header("sec-fetch-site"));
    if (foreignSite || (origin === undefined ? !reads : origin !== `http://${host}`)) {
      return c.text("Foldback answers only its own pages.", 403);
    }

    const given = c.req.query("token");
    if (given !== undefined && reads && same(given, token)) {
      setCookie(c, COOKIE, token, { httpOnly: true, sameSite: "Lax", path: "/", maxAge: A_YEAR });
      const url = new URL(c.req.url);
      url.searchParams.delete("token");
      return c.redirect(url.pathname.replace(/^\/+/, "/") + url.search);
    }
    if (!same(getCookie(c, COOKIE) ?? "", token)) {
      return c.text("Foldback needs its token. Open the whole address that `foldback` printed.", 401);
    }
    return next();
  };
}
