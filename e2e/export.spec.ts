import { join } from "node:path";
import { foldback } from "./support/inspector.ts";
import { atRow, button, details, expect, openExport, test } from "./support/page.ts";
import { copyProject } from "./support/projects.ts";
import { smithersWriter } from "./support/smithers-writer.ts";

async function expectFound(page, text, seqs) {
  await page.getByRole("searchbox", { name: "Search rows and payloads" }).fill(text);
  await expect(page.locator(".row-line > :first-child")).toHaveText(seqs.map(String));
}

test("a search finds the same rows on the page and in its export", async ({ page, serve }) => {
  const project = copyProject("release-desk");
  const server = await serve(project);
  for (const open of [() => page.goto(server.url("/runs/launch")), () => openExport(page, project, "launch")]) {
    await open();
    // A table, an event's type, and a payload's text.
    await expectFound(page, "publish_step", [8, 9, 10]);
    await expectFound(page, "check_passed", [2, 4]);
    await expectFound(page, "dependencies scanned", [4]);
  }
});

test("an export says where it cuts a value", async ({ page }) => {
  const project = copyProject("release-desk");
  const numbers = (length) => Array.from({ length }, (_, index) => index);
  const crowd = numbers(30).map(() => numbers(100));
  const payload = { text: "word ".repeat(3000), list: numbers(150), crowd, last: [1, 2] };
  smithersWriter(project).signal("awaiting-review", 7, "NOTE", payload);
  await openExport(page, project, "awaiting-review");
  for (const [key, rest] of Object.entries({
    list: "50 more entries",
    last: "2 more entries",
  })) {
    await button(details(page), key).click();
    await expect(details(page)).toContainText(`Cut here: this page doesn't show ${rest}.`);
  }
  await button(details(page), /^Show all/).click();
  expect(await page.getByRole("region", { name: "The whole value" }).textContent()).toBe(`${payload.text.trim()}␣`);
});

test("a JSON Lines export is exact, and lists the paths that look secret", async () => {
  const project = copyProject("release-desk");
  const payload = { apiKey: "S3CRET-1", db: "postgres://ann:S3CRET-2@db/shop", cacheKey: "draft" };
  smithersWriter(project).signal("awaiting-review", 7, "NOTE", payload);
  const { stdout, stderr } = await foldback(project, ["export", "awaiting-review", "--format", "jsonl"]);
  expect(JSON.parse(stdout.trim().split("\n").at(-1)).payload).toEqual(payload);
  expect(stderr.trim().split("\n").slice(1)).toEqual(["  payload.apiKey, in row 7", "  payload.db, in row 7"]);
  expect((await foldback(project, ["export", "launch", "--format", "jsonl"])).stderr).toBe("");
});

test("Save as a test downloads a file that its command checks, and warns of secrets", async ({ page, serve }) => {
  const project = copyProject("release-desk");
  smithersWriter(project).signal("awaiting-review", 7, "NOTE", { apiKey: "S3CRET-1" });
  const server = await serve(project);
  await page.goto(server.url("/runs/awaiting-review"));
  await atRow(page, 7);
  await page.getByText("Export", { exact: true }).click();
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, /Save as a test/).click()]);
  const dialog = page.getByRole("dialog", { name: "Saved as a test" });
  await expect(dialog.getByRole("alert")).toContainText("payload.apiKey, in row 7");
  await download.saveAs(join(project, "tests", download.suggestedFilename()));
  const [, ...args] = (await dialog.locator(".command code").innerText()).split(" ");
  expect(await foldback(project, args)).toMatchObject({ code: 0, stdout: expect.stringContaining("1 match") });

  await page.goto(server.url("/runs/backport-shipped"));
  await page.getByText("Export", { exact: true }).waitFor();
  await page.keyboard.press("Control+k");
  await page.keyboard.type("save as a test");
  await page.keyboard.press("Enter");
  await expect(page.locator(".toast")).toContainText("can't be saved as a test");
});
