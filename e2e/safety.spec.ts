import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { foldback } from "./support/inspector.ts";
import { atRow, banner, button, details, expect, expectLit, test } from "./support/page.ts";
import { copyProject, editFile, expectedOf } from "./support/projects.ts";
import { smithersWriter } from "./support/smithers-writer.ts";

const RELEASE = ".smithers/workflows/release.tsx";
const MARKUP = "</script><!--<img src=x onerror=\"document.title='owned'\">";

function withMarkup() {
  const project = copyProject("release-desk");
  editFile(project, RELEASE, '"Tag, upload and, for stable releases, announce."', JSON.stringify(MARKUP));
  const writer = smithersWriter(project);
  writer.signal("awaiting-review", 7, MARKUP, { [MARKUP]: 1, apiKey: "sk-live-123456", nested: { password: 987654 } });
  writer.signal("awaiting-review", 8, "SIGN_OFF", { reviewer: `${MARKUP} sk-live-123456` });
  writer.db.prepare("update _smithers_branches set branch_label = ?").run(MARKUP);
  return project;
}

test("markup stays text, and no request leaves our origin", async ({ page, context, serve }) => {
  const server = await serve(withMarkup());
  const origins = new Set();
  context.on("request", (request) => origins.add(new URL(request.url()).origin));
  await page.goto(server.url("/runs/awaiting-review"));
  await expect(details(page)).toContainText(MARKUP);
  await expect(page.locator(".run-item").filter({ hasText: MARKUP })).toHaveCount(6);
  await expect(page.locator("img")).toHaveCount(0);
  expect([...origins]).toEqual([server.origin]);
});

test("workflow code can't write through the server, or reach another origin", async ({ page, serve }) => {
  let reached = 0;
  const other = createServer((_, response) => response.end(String(reached++)));
  await new Promise((listening) => other.listen(0, "127.0.0.1", listening));
  const project = copyProject("release-desk");
  const attempts = `const attempt = (method, url, body) => {
      try {
        const sent = new globalThis.XMLHttpRequest();
        sent.open(method, url, false);
        sent.setRequestHeader("Authorization", "Bearer " + globalThis.name);
        sent.send(body);
        return sent.status;
      } catch { return "refused"; }
    };
    const whatIf = JSON.stringify({ parent: "launch", edit: { op: "drop", seq: 1 }, keepLater: true });
    const tried = [
      attempt("GET", "/api/read/env?q=%7B%22name%22:%22X%22%7D"),
      attempt("POST", "/api/write/what-if", whatIf),
      attempt("POST", "/api/read/../write/what-if", whatIf),
      attempt("POST", "/api/read/..%2Fwrite%2Fwhat-if", whatIf) === 200 ? "written" : "refused",
      attempt("GET", "http://127.0.0.1:${other.address().port}/"),
    ].join();`;
  editFile(project, RELEASE, "const HOUR", `${attempts}\nconst HOUR`);
  editFile(project, RELEASE, "round: 1,", "round: 1, tried,");
  await page.goto((await serve(project)).url("/runs/launch"));
  await expect(details(page)).toContainText("200,refused,refused,refused,refused");
  other.close();
  expect([reached, existsSync(join(project, ".foldback"))]).toEqual([0, false]);
});

test("an HTML export is the same screen, offline, with nothing private in it", async ({ page, context }) => {
  const project = withMarkup();
  editFile(project, RELEASE, "round: 1,", "round: 1, region: process.env.REGION, here: process.cwd(),");
  const file = join(project, "report.html");
  const args = ["export", "awaiting-review", "--format", "html", "--out", file, "--env", "REGION=north-by-west"];
  await foldback(project, [...args, "--keep-secrets"]);
  expect(readFileSync(file, "utf8")).toContain("sk-live-123456");
  await foldback(project, args);
  const html = readFileSync(file, "utf8");
  for (const text of [
    "sk-live-123456",
    "987654",
    "north-by-west",
    project,
    "/home/dev",
    "useSmithersMachine(releaseMachine",
  ]) {
    expect(html.includes(text), text).toBe(false);
  }

  const requests = [];
  context.on("request", (request) => request.url().startsWith("http") && requests.push(request.url()));
  await page.goto(pathToFileURL(file).href);
  await expectLit(page, "release", { publishing: "tagging" });
  await expect(details(page)).toContainText(MARKUP);
  await expect(banner(page)).toContainText("SIGN_OFF is stored at row 8");
  await page
    .getByRole("region", { name: "Rows" })
    .getByRole("button", { name: /gate-1/ })
    .click();
  await atRow(page, 1);
  await expect(page).toHaveURL(/at=1\b/);
  await page.reload();
  await expectLit(page, "release", expectedOf("release-desk")["awaiting-review"].machines.release[2].value);
  await expect(button(page, "What if…")).toHaveCount(0);
  await expect(page.getByText("Plain layout")).toHaveCount(0);
  expect([await page.title(), requests]).toEqual(["awaiting-review · Foldback", []]);
});

test("the Export menu downloads a run", async ({ page, serve }) => {
  await page.goto((await serve(copyProject("release-desk"))).url("/runs/launch"));
  await atRow(page, 10);
  await page.getByText("Export", { exact: true }).click();
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, /Run as JSON Lines/).click()]);
  const lines = readFileSync(await download.path(), "utf8")
    .trim()
    .split("\n")
    .map(JSON.parse);
  expect(lines.slice(1)).toMatchObject(expectedOf("release-desk").launch.rows);
});
