import { atRow, button, details, expect, test } from "./support/page.ts";
import { copyProject, scratchProject } from "./support/projects.ts";
import { smithersWriter } from "./support/smithers-writer.ts";

const runList = (page) => page.getByRole("navigation", { name: "Runs" });
const numbers = (count) => Array.from({ length: count }, (_, index) => index);

/** A ring of states, each made by `inside`. */
function ring(count, inside = () => ({})) {
  const states = numbers(count).map((at) => [`s${at}`, { ...inside(), on: { NEXT: `s${(at + 1) % count}` } }]);
  return { initial: "s0", states: Object.fromEntries(states) };
}

test.use({ viewport: { width: 1024, height: 640 } });

test("a run opens whatever its id holds, and a malformed address says what is missing", async ({ page, serve }) => {
  const project = copyProject("release-desk");
  const id = "50%/a?b#c%2F";
  smithersWriter(project).addRun(id, "launch");
  const server = await serve(project);
  await page.goto(server.url("/runs/100%"));
  await expect(page.getByRole("main")).toContainText(/can't be opened.*100%/s);
  await runList(page).getByRole("searchbox").fill("50%");
  await runList(page).getByRole("link").click();
  await page.reload();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText(id);
  await expect(page.locator('[data-state-id="release.researching"][data-active]')).toBeVisible();
  await page.goto(server.url(`/compare/launch/${encodeURIComponent(id)}`));
  await expect(page.locator('[data-state-id="release.researching"]')).toHaveCount(2);
  await page.goto(server.url("/compare/launch"));
  await expect(page.getByText("Foldback has nothing at this address")).toBeVisible();
});

test("a clicked state's definition scrolls into view, and is still there after a reload", async ({ page, serve }) => {
  await page.goto((await serve(copyProject("release-desk"))).url("/runs/launch?at=5"));
  await atRow(page, 5);
  const heading = page.getByRole("region", { name: "Definition" }).getByRole("heading", { name: "shelved" });
  for (const _click of [1, 2]) {
    await details(page).getByText("Mounted tasks").scrollIntoViewIfNeeded();
    await expect(heading).not.toBeInViewport();
    await button(page, /^Fit/).click();
    await button(page, "shelved").click();
    await expect(heading).toBeInViewport();
  }
  await page.reload();
  await expect(heading).toBeInViewport();
});

test("Find zooms to a state inside a collapsed parent, and a cut list says so", async ({ page, serve }) => {
  const machine = { id: "big", ...ring(60, () => ring(4)) };
  const server = await serve(scratchProject({ "big.json": JSON.stringify(machine) }));
  await page.goto(server.url("/machines?file=big.json"));
  await expect(button(page, "Collapse all")).toBeVisible();
  await button(page, "Find in the chart").click();
  // 301 states and 300 transitions, of which 50 are listed.
  await expect(page.getByText("551 more")).toBeInViewport();
  await page.keyboard.type("s47.s2");
  await page.keyboard.press("Enter");
  const found = page.locator('[data-state-id="big.s47.s2"]');
  await expect(found).toBeInViewport({ ratio: 1 });
  const scale = () => found.evaluate((box) => box.getBoundingClientRect().width / box.offsetWidth);
  await expect.poll(scale).toBeGreaterThan(0.59);
});

test("the palette finds a fork by its id, and it and coverage count what they leave out", async ({ page, serve }) => {
  const project = copyProject("release-desk");
  const writer = smithersWriter(project);
  for (const index of numbers(100)) writer.addRun(`copy-${index}`, "launch");
  const fork = writer.db.prepare("select run_id from _smithers_branches where branch_label = 'shorter-notes'").get();
  const address = "/machines?file=.smithers/workflows/release.tsx&mode=coverage&state=release.researching";
  await page.goto((await serve(project)).url(address));
  await expect(details(page)).toContainText("118 runs used");
  await button(page, "Show 30 of 88 more").click();
  await expect(button(page, "Show 30 of 58 more")).toBeVisible();

  await page.keyboard.press("Control+k");
  await page.keyboard.type("copy-");
  await expect(page.getByRole("dialog").getByText("20 more matches")).toBeInViewport();
  await page.getByRole("dialog").getByRole("combobox").fill(fork.run_id);
  await expect(page.getByRole("option")).toHaveText([/Open shorter-notes/]);
});

test("the run list says that it is counting, and holds still under the pointer", async ({ page, context, serve }) => {
  const project = copyProject("release-desk");
  let release;
  const released = new Promise((resolve) => {
    release = resolve;
  });
  await context.route("**/api/read/kept*", (route) => released.then(() => route.continue()));
  await page.setViewportSize({ width: 1024, height: 900 });
  await page.goto((await serve(project)).url("/runs/hotfix-lint-failure"));
  await expect(runList(page)).toContainText(/Needs attention.*still counting/);
  const order = () =>
    runList(page)
      .getByRole("link")
      .evaluateAll((all) => all.map((link) => link.pathname));
  await runList(page).getByRole("link").first().hover();
  const before = await order();

  release();
  smithersWriter(project).addRun("newcomer", "launch");
  await expect(button(page, "Update the list")).toBeVisible();
  const captioned = runList(page).getByRole("link", { name: /Push these backports/ });
  await expect(captioned.locator(".run-usage")).toBeAttached();
  expect(await order()).toEqual(before);

  await page.mouse.move(600, 20);
  await expect.poll(order).toContain("/runs/newcomer");
  await expect(runList(page)).not.toContainText("still counting");
  await captioned.scrollIntoViewIfNeeded();
  const caption = captioned.locator(".run-state");
  await expect(caption).toBeInViewport({ ratio: 0.9 });
  expect(await caption.evaluate((each) => each.scrollWidth <= each.clientWidth)).toBe(true);
  const finished = runList(page).getByRole("link", { name: /backport-shipped/ });
  await finished.scrollIntoViewIfNeeded();
  await expect(finished.locator(".run-usage")).toBeInViewport({ ratio: 0.9 });
});

test("a run that is named like its workflow leaves no stray heading in the list", async ({ page, serve }) => {
  const project = copyProject("release-desk");
  smithersWriter(project).addRun("release", "launch");
  await page.setViewportSize({ width: 1440, height: 2400 });
  await page.goto((await serve(project)).url("/runs/release"));
  await expect(runList(page)).toContainText("Waiting for you");
  await runList(page).getByRole("searchbox").fill("backport-shipped");
  await expect(runList(page).getByRole("heading")).toHaveText(["backport · 1 run"]);
});

test("long names are whole in the list of machines, and stay clear of the header's buttons", async ({
  page,
  serve,
}) => {
  const id = "theQuarterlyReconciliationOfInvoices".repeat(3);
  const file = `src/features/billing/${id}.json`;
  await page.goto((await serve(scratchProject({ [file]: JSON.stringify({ id, ...ring(2) }) }))).url());
  const list = page.getByRole("navigation", { name: "Machines" });
  await expect(list.getByRole("link")).toContainText(id);
  const isCut = (all) => all.some((each) => each.scrollWidth > each.clientWidth);
  expect(await list.locator("h2, a, span").evaluateAll(isCut)).toBe(false);
  expect(await page.locator(".header, .header-title").evaluateAll(isCut)).toBe(false);
});

test("a chart too small to read opens on its active state, also after its pane has shrunk", async ({ page, serve }) => {
  const server = await serve(copyProject("release-desk"));
  const active = page.locator('[data-state-id="release.awaitingApproval"][data-active="true"]').first();
  const scale = () => active.evaluate((box) => box.getBoundingClientRect().width / box.offsetWidth);
  await page.goto(server.url("/runs/launch?at=0"));
  await expect.poll(scale).toBeGreaterThan(0.59);
  await expect(active).toBeInViewport({ ratio: 1 });
  await expect(page.locator(".react-flow__minimap")).toHaveCount(0);

  await page.setViewportSize({ width: 1440, height: 900 });
  await page.goto(server.url("/compare/happy-path/three-revisions?at=0"));
  await expect.poll(scale).toBeLessThan(0.59);
  await page.setViewportSize({ width: 900, height: 600 });
  await expect.poll(scale).toBeGreaterThan(0.59);
  await expect(active).toBeInViewport({ ratio: 1 });
});
