import { foldback } from "./support/inspector.ts";
import { atRow, banner, button, details, expect, expectLit, test } from "./support/page.ts";
import { copyProject, editFile, machineFile, scratchProject } from "./support/projects.ts";

test("each row that did nothing says why, and so does each stuck run", async ({ page, serve }) => {
  const server = await serve(copyProject("release-desk"));
  for (const [path, text] of [
    ["malformed-revise?at=5", /Invalid payload.*feedback/s],
    [
      "revision-limit?at=7",
      /Blocked.*hasRevisionsLeft said no.*context\.revision < context\.maxRevisions.*context\.revision = 1.*context\.maxRevisions = 1/s,
    ],
    ["late-signals?at=9", /Late.*finished at row 8/s],
    ["late-signals?at=10", /Late/],
    ["early-sign-off?at=1", /Ignored: it came too early/],
  ]) {
    await page.goto(server.url(`/runs/${path}`));
    await expect(details(page)).toContainText(text);
  }
  await expect(banner(page)).toContainText(/Missed event.*SIGN_OFF.*row 1.*smithers signal early-sign-off SIGN_OFF/s);
  await expect(page.getByText("replay matches 7 of 7 frames")).toBeVisible();
  await button(details(page), "row 4").click();
  await atRow(page, 4);
  await page.goto(server.url("/runs/translate-stalled"));
  await expect(banner(page)).toContainText(/Stranded.*the task translate was reused/s);
  await expect(page.locator(".run-item").filter({ hasText: "stranded" })).toHaveText([/translate-stalled/]);
  // It needs attention, so it comes before a newer run that does not.
  const two = page.locator(".run-item").filter({ hasText: /early-sign-off|backport-shipped/ });
  await expect(two).toHaveText([/early-sign-off/, /backport-shipped/]);
});

test("the run list filters by text, status, workflow and state", async ({ page, serve }) => {
  await page.goto((await serve(copyProject("release-desk"))).url("/runs/launch"));
  for (const [query, names] of [
    ["shorter", [/shorter-notes/, /shorter-with-migration/]],
    ["status:failed", [/backport-failed/, /hotfix/]],
    ["workflow:translate", [/translate-stalled/]],
    ["state:inReview status:waiting", [/early-sign-off/, /awaiting-review/]],
    ["state:shelved", [/manager-says-no/]],
  ]) {
    await page.getByLabel("Filter runs").fill(query);
    await expect(page.locator(".run-item")).toHaveText(names);
  }
});

test("a moment can be found by search, fate, expression, state and blame", async ({ page, serve }) => {
  await page.goto((await serve(copyProject("release-desk"))).url("/runs/malformed-revise"));
  await atRow(page, 11);
  const rows = page.locator(".row-line");
  await page.keyboard.press("n");
  await atRow(page, 5);
  await page.keyboard.press("/");
  await page.keyboard.type("ISC or Apache");
  await expect(rows).toHaveText([/check-licenses/]);
  await page.getByLabel("Search rows").fill("");
  await page.getByLabel("Filter by fate").selectOption("invalid");
  await expect(rows).toHaveText([/^5signal/]);
  await page.getByLabel("Filter by fate").selectOption("");
  await page.getByLabel("Filter by source").selectOption("output publish_step");
  await expect(rows).toHaveText([/tag/, /upload/, /announce/]);

  const where = page.getByLabel("Jump to where");
  await where.fill("context.revision = 1");
  await where.press("Enter");
  await expect(page.getByText("To compare, write ===")).toBeVisible();
  await where.fill("context.revision > 0");
  await where.press("Enter");
  await atRow(page, 6);
  expect(await page.getByText("To compare, write ===").count()).toBe(0);
  await page.keyboard.press("Control+k");
  await page.keyboard.type("entry into uploading");
  await page.keyboard.press("Enter");
  await atRow(page, 9);
  await details(page)
    .getByRole("listitem")
    .filter({ hasText: "approvedBy" })
    .getByRole("button", { name: /^row/ })
    .click();
  await atRow(page, 1);
  await page.keyboard.press("?");
  await expect(page.getByRole("dialog", { name: "Keys" })).toContainText("Play or pause");
});

test("an edit that changes the past is marked as not what happened", async ({ page, serve }) => {
  const project = copyProject("release-desk");
  await page.goto((await serve(project)).url("/runs/revision-limit?at=7"));
  await expectLit(page, "release", { preparing: { notes: "inReview", checks: "green" } });
  editFile(project, ".smithers/workflows/release.tsx", "revision < context", "revision <= context");
  await expectLit(page, "release", { preparing: { notes: "drafting", checks: "green" } });
  await atRow(page, 7);
  await expect(page.getByText(/This is not what happened.*has changed since the run/)).toBeVisible();
});

test("odd values display, and code that never ends costs a message", async ({ page, serve }) => {
  const project = scratchProject({
    "shapes.ts": machineFile("shapes.ts"),
    "odd.json": JSON.stringify(["ADD", "TIE", "BLOAT"].map((type) => ({ type }))),
    "hangs.json": JSON.stringify(["GO", "HANG"].map((type) => ({ type }))),
    "hangs.ts": `import { createMachine } from "xstate";
      export default createMachine({ id: "hangs", initial: "a", states: { a: { on: { GO: "b" } }, b: { on: { HANG: { guard: () => { for (;;); } } } } } });`,
  });
  await foldback(project, ["import", "odd.json", "--workflow", "shapes.ts", "--machine", "oddValues"]);
  await foldback(project, ["import", "hangs.json", "--workflow", "hangs.ts"]);
  const server = await serve(project);
  await page.goto(server.url("/runs/odd"));
  for (const text of ["Set {0}", "Map {a:", `${2n ** 70n}n`, "Date(1970", "undefined", "NaN", "5,000,000 characters"])
    await expect(details(page)).toContainText(text);
  await button(details(page), "loop").click();
  await expect(details(page)).toContainText(/the same object, in a cycle.*ƒ call/s);
  await page.goto(server.url("/runs/hangs"));
  await expect(banner(page)).toContainText("did not return");
  await page.keyboard.press("ArrowLeft");
  await expectLit(page, "hangs", "b");
});
