import { copyFileSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { atRow, banner, button, expect, expectLit, test } from "./support/page.ts";
import { copyProject } from "./support/projects.ts";
import { smithersWriter } from "./support/smithers-writer.ts";

const IN_REVIEW = { preparing: { notes: "inReview", checks: "green" } };
const signOff = { reviewer: "editor" };

function fill(writer, run, from, count) {
  writer.db.transaction(() => Array.from({ length: count }, (_, n) => writer.signal(run, from + n, "NOISE", { n })))();
}

test("the playhead follows new rows at the end, and elsewhere offers them", async ({ page, serve }) => {
  const project = copyProject("release-desk");
  const writer = smithersWriter(project);
  await page.goto((await serve(project)).url("/runs/awaiting-review?at=6"));
  await atRow(page, 6);
  writer.signal("awaiting-review", 7, "NOISE", {});
  await atRow(page, 7);
  await page.keyboard.press("Home");
  writer.signal("awaiting-review", 8, "NOISE", {});
  writer.signal("awaiting-review", 9, "SIGN_OFF", signOff);
  await expect(button(page, "2 new rows")).toBeVisible();
  await atRow(page, -1);
  await button(page, "2 new rows").click();
  await expectLit(page, "release", { publishing: "tagging" });
  writer.addRun("brand-new", "awaiting-review");
  writer.db.exec("update _smithers_runs set status = 'cancelled' where run_id = 'awaiting-review'");
  await expect(page.locator(".run-item").filter({ hasText: "brand-new" })).toContainText("researching");
  await expect(banner(page)).toContainText("was cancelled");
});

test("a rewind and a retry are noticed by content", async ({ page, serve }) => {
  const project = copyProject("release-desk");
  const { db } = smithersWriter(project);
  await page.goto((await serve(project)).url("/runs/launch"));
  await atRow(page, 10);
  db.exec(`delete from _smithers_signals where run_id = 'launch' and seq > 6;
    delete from _smithers_output_provenance where run_id = 'launch' and seq > 6; delete from publish_step where run_id = 'launch'`);
  await expectLit(page, "release", IN_REVIEW);
  await expect(page.getByText(/changed under you.*rewound.*from 7 on/)).toBeVisible();
  db.exec(`update "check" set passed = 0 where run_id = 'launch' and node_id = 'check-tests'`);
  await expectLit(page, "release", "blocked");
  await expect(page.getByText(/Row 2 was replaced/)).toBeVisible();
});

test("a restarted server is shown as such, and no row is lost or doubled", async ({ page, serve }) => {
  const project = copyProject("release-desk");
  const writer = smithersWriter(project);
  const server = await serve(project);
  await page.goto(server.url("/runs/awaiting-review"));
  await atRow(page, 6);
  await server.stop("SIGKILL");
  await expect(page.getByRole("alert")).toContainText("Disconnected");
  await page.keyboard.press("ArrowLeft");
  await atRow(page, 5);
  writer.signal("awaiting-review", 7, "SIGN_OFF", signOff);
  await serve(project, ["--port", server.port]);
  await expect(button(page, "all 8")).toBeVisible();
  await expect(page.getByRole("alert")).toHaveCount(0);
});

test("a long run is drawn before its stream ends, and survives the stream being cut", async ({
  page,
  context,
  serve,
}) => {
  const project = copyProject("release-desk");
  fill(smithersWriter(project), "awaiting-review", 7, 30_000);
  const server = await serve(project);
  let release;
  const held = new Promise((resolve) => (release = resolve));
  let streams = 0;
  await context.route("**/api/read/rows*", async (route) => {
    if (streams++ > 0) return held.then(() => route.continue());
    const lines = (await (await route.fetch()).text()).split("\n");
    return route.fulfill({ body: `${lines[0]}\n${lines[1].slice(0, 999)}` });
  });
  await page.goto(server.url("/runs/awaiting-review"));
  await expectLit(page, "release", IN_REVIEW);
  await expect(page.getByRole("progressbar", { name: "Loading rows" })).toBeVisible();
  release();
  await expect(button(page, "all 30,007")).toBeVisible();
  await atRow(page, 30_006);
});

test("switching runs in mid-load never shows one run under the other's name", async ({ page, context, serve }) => {
  const server = await serve(copyProject("release-desk"));
  let held;
  await context.route("**/api/read/rows?run=three-revisions*", (route) => {
    held = route;
  });
  await page.goto(server.url("/runs/awaiting-approval"));
  await atRow(page, 0);
  await page.getByLabel("Filter runs").fill("re");
  await page.locator(".run-item").filter({ hasText: "three-revisions" }).click();
  await expect.poll(() => held !== undefined).toBe(true);
  await expect(page.getByText("Loading the run")).toBeVisible();
  await expect(page.locator(".row-line")).toHaveCount(0);
  await page.locator(".run-item").filter({ hasText: "review-timeout" }).click();
  await atRow(page, 5);
  await held.fulfill({ response: await held.fetch() });
  await page.keyboard.press("ArrowLeft");
  await atRow(page, 4);
  await expect(button(page, "all 6")).toBeVisible();
});

test("eight tabs all stay live", async ({ context, serve }) => {
  const project = copyProject("release-desk");
  const server = await serve(project);
  const tabs = [];
  for (let count = 0; count < 8; count++) {
    tabs.push(await context.newPage());
    await tabs[count].goto(server.url("/runs/awaiting-review"));
    await atRow(tabs[count], 6);
  }
  smithersWriter(project).signal("awaiting-review", 7, "SIGN_OFF", signOff);
  for (const tab of tabs) await atRow(tab, 7);
});

test("a database that is deleted, then replaced, is picked up", async ({ page, serve }) => {
  const project = copyProject("release-desk");
  const other = copyProject("release-desk");
  const writer = smithersWriter(other);
  writer.signal("awaiting-review", 7, "SIGN_OFF", signOff);
  writer.db.close();
  await page.goto((await serve(project)).url("/runs/awaiting-review"));
  await atRow(page, 6);
  for (const suffix of ["", "-wal", "-shm"]) rmSync(join(project, `smithers.db${suffix}`), { force: true });
  await expect(page.getByRole("alert").first()).toContainText("There is no database");
  copyFileSync(join(other, "smithers.db"), join(project, "next.db"));
  renameSync(join(project, "next.db"), join(project, "smithers.db"));
  await atRow(page, 7);
  await expect(page.getByRole("alert")).toHaveCount(0);
});

test("a worker that crashes is replaced", async ({ page, serve }) => {
  await page.goto((await serve(copyProject("release-desk"))).url("/runs/launch"));
  await expect(page.getByText("replay matches")).toBeVisible();
  const worker = page.workers().find((each) => each.url().endsWith("fold-worker.js"));
  const closed = worker.waitForEvent("close");
  await worker.evaluate(() => void setTimeout(() => reportError(new Error("crash"))));
  await closed;
  await page.keyboard.press("Home");
  await expectLit(page, "release", "researching");
});

test("a run becomes orphaned as time passes, with no commit, and the list follows", async ({ page, serve }) => {
  const project = copyProject("night-shift");
  const { db } = smithersWriter(project);
  const beat = (ago) =>
    db.exec(`update _smithers_runs set heartbeat_at_ms = ${Date.now() - ago} where run_id = 'killed'`);
  beat(-3_600_000);
  await page.goto((await serve(project)).url("/runs/killed"));
  const item = page.locator(".run-item").filter({ hasText: "killed" });
  await expect(banner(page)).toContainText("code-0, which is running");
  await expect(item).toContainText("running code-0");
  await expect(page.getByRole("heading", { name: "Waiting for you · 1 run" })).toBeVisible();
  beat(28_000);
  await expect(banner(page)).toContainText(/Orphaned.*--resume true --force/s);
  await expect(item).toContainText("orphaned");
});
