import { execFile } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { promisify } from "node:util";
import { createActor, createMachine } from "xstate";
import { createRecorder } from "../shared/runtimes/actors/recorder/recorder.ts";
import { foldback } from "./support/inspector.ts";
import { expect, test } from "./support/page.ts";
import { REPOSITORY, scratchProject } from "./support/projects.ts";
import { linkPackages, storedRuns } from "./support/recorded-runs.ts";

const MACHINE = `createMachine({ id: "counter", context: { n: 0 },
  on: { INC: { actions: assign({ n: ({ context }) => context.n + 1 }) } } })`;
const PAGE = `<script src="/xstate.js"></script><script type="module">
  import { recordTo } from "/record.js";
  const { assign, createActor, createMachine } = XState;
  const actor = createActor(${MACHINE}, { inspect: recordTo(location.hash.slice(1)) }).start();
  window.count = (times) => { while (times--) actor.send({ type: "INC" }); return actor.getSnapshot().context; };
</script>`;
const FILES = { "/xstate.js": "node_modules/xstate/dist/xstate.umd.min.js", "/record.js": "dist/record.js" };

let site;
test.beforeAll(async () => {
  site = createServer(({ url }, response) => {
    response.setHeader("Content-Type", url in FILES ? "text/javascript" : "text/html");
    response.end(url in FILES ? readFileSync(join(REPOSITORY, FILES[url])) : PAGE);
  });
  await once(site.listen(0, "127.0.0.1"), "listening");
});
test.afterAll(() => site.close());

const appPage = (url) => `http://localhost:${site.address().port}/app#${url}`;
const urlOf = async (server) => server.origin + (await (await fetch(server.url("/api/project"))).json()).recordPath;
const expectRuns = (root, ...runs) => expect.poll(() => storedRuns(root), { timeout: 30_000 }).toMatchObject(runs);

async function contextOf(root) {
  return (await foldback(root, ["state", storedRuns(root)[0].id, "--json"])).json.machines.counter.context;
}

/** What a recorder sends for a run with two rows: its opening, then each row. */
function messagesOfRun() {
  const messages = [];
  const { inspect } = createRecorder({ send: (message) => messages.push(message) });
  const actor = createActor(createMachine({ id: "posted" }), { inspect }).start();
  for (const type of ["A", "B"]) actor.send({ type });
  return messages;
}

test("a page on another origin records to the URL that an empty project shows", async ({ page, context, serve }) => {
  const root = scratchProject({});
  await page.goto((await serve(root)).url());
  const url = await page.getByText(/^http.*\/record\//).textContent();
  const app = await context.newPage();
  await app.goto(appPage(url));
  await app.evaluate("count(2)");
  await expectRuns(root, { label: "/app", rows: 2, status: "running" });
  await expect(page.locator('[data-state-id="counter"]')).toBeVisible();
  const live = await app.evaluate("location.href = 'about:blank'; count(1)");
  await expectRuns(root, { rows: 3, status: "ended" });
  expect(await contextOf(root)).toEqual(live);

  await page.keyboard.press("Control+k");
  await page.getByRole("option", { name: "Record an app" }).click();
  await expect(page.getByRole("dialog")).toContainText(url);
});

test("rows wait while the inspector is away, and too many leave a gap", async ({ page, serve }) => {
  const root = scratchProject({});
  const first = await serve(root);
  await page.goto(appPage(await urlOf(first)));
  await page.evaluate("count(1)");
  await expectRuns(root, { rows: 1 });
  await first.stop();
  const live = await page.evaluate("count(10_050)");
  await serve(root, ["--port", first.port]);
  await expectRuns(root, { rows: 10_001, status: "running" });
  expect(await contextOf(root)).toEqual(live);
  expect((await foldback(root, ["why", storedRuns(root)[0].id])).stdout).toMatch(/50 rows/);
});

test("a Node program records and exits, with or without an inspector", async ({ serve }) => {
  const root = scratchProject({
    "counter.mjs": `import { assign, createMachine } from "xstate"; export const counter = ${MACHINE};`,
    "app.mjs": `import { recordTo } from "foldback/record"; import { createActor } from "xstate";
      import { counter } from "./counter.mjs";
      createActor(counter, { inspect: recordTo(process.argv[2]) }).start().send({ type: "INC" });`,
  });
  const server = await serve(linkPackages(root, "foldback", "xstate"));
  const url = await urlOf(server);
  const run = () => promisify(execFile)(process.execPath, ["app.mjs", url], { cwd: root });
  expect((await run()).stderr).toBe("");
  expect(storedRuns(root)).toMatchObject([{ label: "app.mjs", workflow: "counter.mjs", rows: 1, status: "ended" }]);
  await server.stop();
  expect((await run()).stderr).toContain("Rows are held");
});

test("the key adds recordings and does nothing else", async ({ serve }) => {
  const root = scratchProject({});
  const server = await serve(root);
  const url = await urlOf(server);
  const key = url.split("/").at(-1);
  const status = async (...request) => (await fetch(...request)).status;
  const post = (body, headers = {}, to = url) => status(to, { method: "POST", body: JSON.stringify(body), headers });
  const [open, first, second] = messagesOfRun();

  expect(await post({ messages: [open] }, { origin: "https://localhost.example" })).toBe(403);
  expect(await post({ messages: [open] }, { origin: "null" })).toBe(403);
  expect(await post({ messages: [open] }, {}, `${url}0`)).toBe(401);
  expect(await status(url)).toBe(405);
  for (const path of ["project", "read/list"])
    expect(await status(`${server.origin}/api/${path}?token=${key}`)).toBe(401);
  expect(await post("nonsense")).toBe(400);
  expect(storedRuns(root)).toEqual([]);

  expect(await post({ messages: [open, first] })).toBe(200);
  const [{ id }] = storedRuns(root);
  expect(await post({ messages: [{ ...second, run: id }], ended: [id] })).toBe(400);
  expect(storedRuns(root)).toMatchObject([{ rows: 1, status: "running" }]);

  const [otherOpen, otherRow] = messagesOfRun();
  expect(await post({ messages: [otherOpen, { ...otherRow, record: 1 }, null, second] })).toBe(400);
  const tooLarge = { messages: [{ ...second, seq: 2, payload: "x".repeat(65 * 2 ** 20) }] };
  // The server may close the connection before all of it has been sent.
  expect([413, "closed"]).toContain(await post(tooLarge).catch(() => "closed"));
  expect(storedRuns(root)).toMatchObject([{ rows: 2 }, { rows: 0, status: "ended" }]);

  // A sender that falls silent has gone, until it is heard again.
  await expectRuns(root, { status: "ended" }, {});
  await post({ messages: [], running: [open.run] });
  expect(storedRuns(root)[0].status).toBe("running");
});
