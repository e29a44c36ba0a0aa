import { once } from "node:events";
import { mkdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { ENV, foldback, startInspector } from "./support/inspector.ts";
import { copyProject, REPOSITORY, scratchFolder, writeFiles } from "./support/projects.ts";
import { smithersWriter } from "./support/smithers-writer.ts";

const SECRET = "not-for-the-page";

async function ask(server, path, { method = "GET", headers, body } = {}) {
  const authorization = `Bearer ${server.token}`;
  const sent = request({ host: "127.0.0.1", port: server.port, path, method, headers: { authorization, ...headers } });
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

  const post = (route, body, headers) =>
    ask(server, `/api/write/${route}`, { method: "POST", body, headers: { origin: server.origin, ...headers } });

  test("nothing of the project is served without the token", async () => {
    const cookie = `foldback_token=${server.token}`;
    for (const authorization of ["", "Bearer ", "Bearer wrong"]) {
      const headers = { authorization, cookie };
      for (const path of ["project", "files", "pulse", "read/rows?run=launch", "read/list?token=wrong", "export"]) {
        expect((await ask(server, `/api/${path}`, { headers })).status).toBe(401);
      }
      expect((await post("what-if", whatIf, headers)).status).toBe(401);
    }
    const { body } = await ask(server, "/runs/launch", { headers: { authorization: "" } });
    expect(body).toBe(readFileSync(join(REPOSITORY, "dist/web/index.html"), "utf8"));
  });

  test("the token works in an address, sets no cookie, and lives in a private file", async () => {
    for (const path of ["/runs/launch", "/api/project"]) {
      const { status, headers } = await ask(server, `${path}?token=${server.token}`, {
        headers: { authorization: "" },
      });
      expect([status, headers["set-cookie"]]).toEqual([200, undefined]);
    }
    expect(statSync(join(ENV.XDG_CONFIG_HOME, "foldback/token")).mode & 0o077).toBe(0);
  });

  test("a wrong token never reaches the page", async () => {
    const { status, headers } = await ask(server, "/runs/launch?at=3&token=wrong");
    expect([status, headers.location]).toEqual([302, "/runs/launch?at=3"]);
  });

  test("the worker's half of the token opens only the worker's reads", async () => {
    const headers = { authorization: `Bearer ${server.token.slice(0, 32)}` };
    expect((await ask(server, "/api/read/list", { headers })).status).toBe(200);
    expect((await ask(server, "/api/project", { headers })).status).toBe(401);
    for (const route of ["what-if", "../read/../write/what-if"]) {
      expect((await post(route, whatIf, headers)).status).toBe(401);
    }
  });

  test.each([
    ["read/record?q={}", undefined, "run must be a string"],
    ["read/record?q=oops", undefined, "not JSON"],
    ['read/bundle?q={"file":"a.ts","without":[1]}', undefined, "without[0] must be a string"],
    ["read/rows?run=launch&from=-1", undefined, "from must be a page's number"],
    ["export?run=launch&format=pdf", undefined, "html or jsonl"],
    ["write/remove", "null", "must be an object"],
    ["write/remove", "{", "not JSON"],
    ["write/rename", '{"run":"a","label":" "}', "name must be some text"],
    ["write/append", '{"run":"a","row":{"kind":"note"}}', "kind must be"],
    ["write/simulation", '{"file":"a.ts","machine":"m","holdsEvents":"yes"}', "holdsEvents must be true or false"],
  ])("%s with %s is refused by name", async (path, body, message) => {
    const sent = { method: body ? "POST" : "GET", body, headers: { origin: server.origin } };
    const answer = await ask(server, encodeURI(`/api/${path}`), sent);
    expect(answer.status).toBe(400);
    expect(JSON.parse(answer.body)).toEqual({ code: "BAD_REQUEST", message: expect.stringContaining(message) });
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

  test("a name that leads to another run is refused", async () => {
    const run = JSON.parse((await post("what-if", whatIf)).body);
    const rename = (label) => post("rename", JSON.stringify({ run, label }));
    for (const label of ["launch", "manager-says-no", " manager-says-no "]) {
      expect(JSON.parse((await rename(label)).body).code).toBe("LABEL_TAKEN");
      const labelled = await post("what-if", JSON.stringify({ ...JSON.parse(whatIf), label }));
      expect(JSON.parse(labelled.body).code).toBe("LABEL_TAKEN");
    }
    expect([(await rename("mine")).status, (await rename("mine")).status]).toEqual([200, 200]);
  });

  test("a write never touches a Smithers run", async () => {
    const row = { kind: "signal", signalName: "X", correlationId: null, payload: {} };
    for (const route of ["append", "rename", "remove"]) {
      const body = JSON.stringify({ run: "launch", runs: ["launch"], label: "x", row });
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
    expect((await read("envFile", { path })).body).not.toContain(SECRET);
    for (const route of ["bundle", "outline"]) {
      const { status, body } = await read(route, { file: path, without: [] });
      expect([status, body.includes(SECRET)]).toEqual([400, false]);
    }
    for (const url of [`/${path}`, `/assets/${encodeURIComponent(`../../../${path}`)}`])
      expect((await ask(server, url)).status).toBe(404);
  });

  test("credentials stay in the server", async () => {
    const { body } = await read("env", {});
    expect(JSON.parse(body)).toMatchObject({ API_TOKEN: null, STORE_URL: null, PLAIN: "plain" });
    expect(body).not.toContain(SECRET);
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

test("a token that a cookie may have given away is replaced, once", async () => {
  const old = "ab".repeat(24);
  const env = { XDG_CONFIG_HOME: writeFiles(scratchFolder(), { "foldback/token": old }) };
  const tokens = [];
  for (const _start of [1, 2]) {
    const server = await startInspector(scratchFolder(), ["demo", "--port", "0"], env);
    onTestFinished(() => server.stop());
    tokens.push(server.token);
    expect((await ask({ ...server, token: old }, "/api/project")).status).toBe(401);
  }
  expect(tokens).toEqual([expect.stringMatching(/^[\da-f]{64}$/), tokens[0]]);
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
  const headers = { authorization: `Bearer ${server.token}` };
  const [stalled] = await once(request(`${server.origin}/api/read/rows?run=launch`, { headers }).end(), "response");
  // Another client reads all of it meanwhile, so a server that ran ahead would have had the time to.
  expect((await ask(server, "/api/read/rows?run=launch")).body.length).toBeGreaterThan(count * text.length);
  writer.db.exec(`update _smithers_signals set signal_name = 'WRITTEN_LATER' where seq = ${10 + count}`);
  expect(Buffer.concat(await stalled.toArray()).includes("WRITTEN_LATER")).toBe(true);
});
