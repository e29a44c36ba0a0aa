import { recordedKitchen } from "./support/kitchen.ts";
import { manualKeys } from "./support/manual-keys.ts";
import { atRow, banner, button, details, expect, openExport, test } from "./support/page.ts";
import { copyProject } from "./support/projects.ts";
import { recordedShop } from "./support/shop.ts";
import { smithersWriter } from "./support/smithers-writer.ts";

test("unread rows are among those that had no effect", async ({ page, serve }) => {
  await page.goto((await serve(copyProject("edge-cases"))).url("/runs/payload-shapes?at=0"));
  await button(page, "had no effect 3").click();
  await expect(page.locator(".row-line")).toHaveText([/left/, /carry-on/, /pause/]);
  for (const seq of [5, 6, 7, 5]) {
    await page.keyboard.press("n");
    await atRow(page, seq);
  }
});

test("a link to another machine's state opens that machine, at that state", async ({ page, serve }) => {
  await page.goto((await serve(copyProject("edge-cases"))).url("/runs/two-machines-paid-postage"));
  await button(banner(page), /more$/).click();
  await button(banner(page), "closed").click();
  await expect(page).toHaveURL(/machine=ledger/);
  await expect(details(page)).toContainText("Entered once");
});

test("visits are counted up to the playhead, also in Compare and in an export", async ({ page, serve }) => {
  const project = copyProject("release-desk");
  const server = await serve(project);
  const counts = page.locator('[data-state-id$="notes.inReview"] .chart-chip');
  // It enters inReview at rows 3 and 6.
  async function expectCounted(atEnd) {
    await page.locator(".chart-state").first().waitFor();
    await expect(counts).toHaveText(atEnd);
    await page.keyboard.press("ArrowLeft");
    await atRow(page, 5);
    await expect(counts).toHaveCount(0);
  }
  await page.goto(server.url("/runs/launch?at=6"));
  await expectCounted(["×2"]);
  await page.goto(server.url("/compare/launch/rewound?at=6"));
  await expectCounted(["×2", "×2"]);
  await openExport(page, project, "launch", "#at=6");
  await expectCounted(["×2"]);
});

test("Space plays after a click, and presses a button that the keyboard has reached", async ({ page, serve }) => {
  await page.goto((await serve(copyProject("release-desk"))).url("/runs/three-revisions?at=1"));
  for (const clicked of [page.locator(".row-line").nth(1), button(page, "by time")]) {
    await clicked.click();
    await page.keyboard.press(" ");
    await expect(button(page, "Pause")).toBeVisible();
    await page.keyboard.press(" ");
    await expect(button(page, "Play")).toBeVisible();
  }
  for (const [move, press, name] of [
    ["Shift+Tab", " ", "by row"],
    ["Tab", " ", "by time"],
    ["Shift+Tab", "Enter", "by row"],
  ]) {
    await page.keyboard.press(move);
    await page.keyboard.press(press);
    await expect(button(page, name)).toHaveAttribute("aria-pressed", "true");
  }
  await expect(button(page, "Play")).toBeVisible();
});

test("`?` lists keys as the manual does, and none of them twice", async ({ page, serve }) => {
  await page.goto((await serve(copyProject("release-desk"))).url("/runs/launch?view=tasks&task=tag"));
  await expect(page.getByText("replay matches")).toBeVisible();
  await page.keyboard.press("?");
  await expect(page.getByRole("dialog")).toContainText("Next frame");
  const listed = await page.locator(".keys dt").evaluateAll((terms) =>
    terms.map((term) => ({
      keys: Array.from(term.children, (key) => key.textContent),
      title: term.nextSibling.textContent,
    })),
  );
  expect(manualKeys()).toEqual(expect.arrayContaining(listed.map(({ keys, title }) => `${keys.join(" ")}: ${title}`)));
  const keys = listed.flatMap((command) => command.keys);
  expect(keys).toEqual([...new Set(keys)]);
});

test("an orphaned run of one row and no machine says so, also in an export", async ({ page, serve }) => {
  const project = copyProject("release-desk");
  async function expectSaid() {
    await expect(page.getByRole("banner")).toContainText("orphaned");
    await expect(page.getByText("row 0 · the only one")).toBeVisible();
    await expect(page.getByRole("tab", { name: "Chart" })).toBeDisabled();
  }
  await page.goto((await serve(project)).url("/runs/backport-killed"));
  await expectSaid();
  await openExport(page, project, "backport-killed");
  await expectSaid();
});

test("a child's input is shown, whatever its logic, and an export masks its secrets", async ({ page, serve }) => {
  const project = recordedKitchen();
  async function expectInputs() {
    await expect(details(page)).toContainText(/Input of kitchen\/cook.*leek soup/);
    await page.keyboard.press("ArrowRight");
    await expect(details(page)).toContainText(/Input of kitchen\/bell.*high/);
  }
  await page.goto((await serve(project)).url("/runs/lunch?at=1"));
  await expectInputs();
  await openExport(page, project, "lunch", "#at=1");
  await expectInputs();
  expect(await page.content()).not.toContain("S3CRET");
});

test("a small window leaves room for each view, and a long name stays clear of the buttons", async ({
  page,
  serve,
}) => {
  const project = copyProject("release-desk");
  const longName = "a-very-long-name-".repeat(12);
  smithersWriter(project).addRun(longName, "launch");
  const [demo, shop] = [await serve(project), await serve(recordedShop())];
  const boxOf = (selector) => page.locator(selector).first().boundingBox();
  await page.setViewportSize({ width: 1024, height: 640 });
  for (const [url, selector, least] of [
    [demo.url("/runs/early-sign-off"), ".chart-frame", 200],
    [demo.url("/runs/backport-failed"), ".task-table", 200],
    [shop.url("/runs/paid?view=sequence"), "[aria-label=Rows]", 150],
  ]) {
    await page.goto(url);
    await expect(page.locator(".badge")).toBeVisible();
    expect((await boxOf(selector)).height).toBeGreaterThan(least);
    expect((await boxOf(".transport")).height).toBeLessThan(50);
  }

  await page.setViewportSize({ width: 820, height: 640 });
  await page.goto(demo.url("/runs/early-sign-off"));
  await button(banner(page), "What to do").click();
  await expect(
    banner(page)
      .getByText(/smithers signal/)
      .first(),
  ).toBeInViewport({ ratio: 1 });
  expect((await boxOf(".banner p")).width).toBeGreaterThan(400);
  await page.goto(demo.url(`/runs/${longName}`));
  await expect(page.locator(".badge")).toBeVisible();
  const last = await boxOf(".header-title > :last-child");
  expect(last.x + last.width).toBeLessThanOrEqual((await boxOf(".header-actions")).x);
});
