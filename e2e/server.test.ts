import { once } from "node:events";
import { mkdirSync, statSync, symlinkSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { ENV, foldback, startInspector } from "./support/inspector.ts";
import { copyProject, scratchFolder, writeFiles } from "./support/projects.ts";
import { smithersWriter } from "./support/smithers-writer.ts";

const SECRET = "not-for-the-page";

async function ask(server, path, { method = "GET", headers, body } = {}) {
  const cookie = `foldback_token=${server.token}`;
  const sent = request({ host: "127.0.0.1", port: server.port, path, method, headers: { cookie, ...headers } });
  const [response] = await once(sent.end(body), "response");
  return {
    status: response.statusCode,
    headers: response.headers,
    body: Buffer.concat(await response.toArray()).toString(),
  };
}

describe("the guards", () => {
  const outside = writeFiles(scratchFolder(), { "secret.ts": `export default "${SECRET}"` });
  const project = writeFiles(copyProject("release-desk"), {
    ".env": SECRET,
    ".env.local": SECRET,
    ".git/config": SECRET,
    "../up.ts": SECRET,
  });
  mkdirSync(join(project, "links"));
  symlinkSync(outside, join(project, "links/out"));
  symlinkSync(join(project, ".env"), join(project, "links/env.ts"));
  const whatIf = JSON.stringify({ parent: "launch", edit: { op: "drop", seq: 1 }, keepLater: true });
  let server;
  beforeAll(async () => {
    server = await startInspector(project, undefined, {
      API_TOKEN: SECRET,
      STORE_URL: `postgres://ann:${SECRET}@db.example/x`,
      PLAIN: "plain",
    });
  });
  afterAll(() => server.stop());
  const read = (route, query) => ask(server, `/api/read/${route}?q=${encodeURIComponent(JSON.stringify(query))}`);

  test("nothing is served without the token", async () => {
    for (const path of [
      "/",
      "/runs/launch",
      "/api/project",
      "/api/read/rows?run=launch",
      "/fold-worker.js",
      "/?token=wrong",
    ]) {
      for (const cookie of ["", "foldback_token=wrong"])
        expect((await ask(server, path, { headers: { cookie } })).status).toBe(401);
    }
  });

  test("the token sets a cookie, leaves the address, and lives in a private file", async () => {
    const { status, headers } = await ask(server, `/runs/launch?at=3&token=${server.token}`, {
      headers: { cookie: "" },
    });
    expect([status, headers.location]).toEqual([302, "/runs/launch?at=3"]);
    expect(headers["set-cookie"][0]).toMatch(/HttpOnly/);
    expect(statSync(join(ENV.XDG_CONFIG_HOME, "foldback/token")).mode & 0o077).toBe(0);
  });

  test("a foreign Host is refused, token or not", async () => {
    for (const host of ["evil.example", `127.0.0.1.evil.example:${server.port}`]) {
      expect((await ask(server, "/api/project", { headers: { host } })).status).toBe(403);
    }
  });

  test("only our own origin may write", async () => {
    const write = async (headers) =>
      (await ask(server, "/api/write/what-if", { method: "POST", body: whatIf, headers })).status;
    for (const headers of [{ origin: "http://evil.example" }, { origin: "http://127.0.0.1:1" }, { origin: "null" }, {}])
      expect(await write(headers)).toBe(403);
    expect(await write({ origin: server.origin })).toBe(200);
  });

  test("a write never touches a Smithers run", async () => {
    const row = { kind: "signal", signalName: "X", correlationId: null, payload: {} };
    for (const route of ["append", "rename", "remove"]) {
      const body = JSON.stringify({ run: "launch", label: "x", row });
      expect(
        (await ask(server, `/api/write/${route}`, { method: "POST", body, headers: { origin: server.origin } })).status,
      ).toBe(404);
    }
  });

  test.each([
    "../up.ts",
    join(outside, "secret.ts"),
    "links/out/secret.ts",
    "links/env.ts",
    ".env",
    ".env.local",
    ".git/config",
    ".smithers/../.env",
  ])("no route reads %s", async (path) => {
    expect(JSON.parse((await read("file", { path, content: true })).body)).toEqual({ kind: "refused" });
    for (const route of ["bundle", "outline"]) {
      const { status, body } = await read(route, { file: path, without: [] });
      expect([status, body.includes(SECRET)]).toEqual([400, false]);
    }
    for (const url of [`/${path}`, `/assets/${encodeURIComponent(`../../../${path}`)}`])
      expect((await ask(server, url)).status).toBe(404);
  });

  test("credentials stay in the server", async () => {
    for (const name of ["API_TOKEN", "STORE_URL"])
      expect(JSON.parse((await read("env", { name })).body)).toEqual({ withheld: true });
    expect(JSON.parse((await read("env", { name: "PLAIN" })).body)).toEqual({ value: "plain" });
  });

  test("only the worker may evaluate code, and it may only read", async () => {
    const policyOf = async (path) => (await ask(server, path)).headers["content-security-policy"];
    expect(await policyOf("/")).toMatch(/^default-src 'self'/);
    expect(await policyOf("/")).not.toContain("unsafe-eval");
    expect(await policyOf("/fold-worker.js")).toBe(
      `default-src 'none'; script-src 'unsafe-eval'; connect-src ${server.origin}/api/read/`,
    );
  });
});

test("a port in use is passed over, unless it was asked for; Ctrl-C stops cleanly", async () => {
  const project = copyProject("release-desk");
  const [first, second] = [await startInspector(project, []), await startInspector(project, ["demo"])];
  expect(Number(second.port)).toBeGreaterThan(Number(first.port));
  expect(second.token).toBe(first.token);
  expect(await foldback(project, ["--no-open", "--port", first.port, "demo"])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("is in use"),
  });
  expect([await first.stop(), await second.stop()]).toEqual([0, 0]);
});

test("rows are read only as fast as the client takes them", async () => {
  const project = copyProject("release-desk");
  const writer = smithersWriter(project);
  const [count, text] = [40_000, "x".repeat(2000)];
  writer.db.transaction(() =>
    Array.from({ length: count }, (_, n) => writer.signal("launch", 11 + n, "NOISE", text)),
  )();
  const server = await startInspector(project);
  onTestFinished(() => server.stop());
  const headers = { cookie: `foldback_token=${server.token}` };
  const [stalled] = await once(request(`${server.origin}/api/read/rows?run=launch`, { headers }).end(), "response");
  // Another client reads all of it meanwhile, so a server that ran ahead would have had the time to.
  expect((await ask(server, "/api/read/rows?run=launch")).body.length).toBeGreaterThan(count * text.length);
  writer.db.exec(`update _smithers_signals set signal_name = 'WRITTEN_LATER' where seq = ${10 + count}`);
  expect(Buffer.concat(await stalled.toArray()).includes("WRITTEN_LATER")).toBe(true);
});
