import { foldback } from "./support/inspector.ts";
import { atRow, button, details, expect, expectLit, test } from "./support/page.ts";
import { copyProject, editFile, machineFile, scratchProject } from "./support/projects.ts";

const RELEASE = ".smithers/workflows/release.tsx";

test("a run that the lint refused opens on its chart with all eight findings", async ({ page, serve }) => {
  await page.goto((await serve(copyProject("release-desk"))).url("/runs/hotfix-lint-failure"));
  const findings = page.getByRole("region", { name: "Lint findings" }).getByRole("listitem");
  await expect(findings.locator(".finding-item")).toHaveCount(8);
  await expect(findings.first()).toContainText(
    /XSTATE_REENTRY_TASK_ID_UNSUPPORTED.*smithersTaskId: "patch".*hotfix\.tsx:27/s,
  );
  await expect(page.locator("[data-state-id][data-lint]")).toHaveCount(6);
  await expect(page.locator("[data-active]")).toHaveCount(0);
});

test("saving redraws the chart, and a syntax error shows over the last good one", async ({ page, serve }) => {
  const project = copyProject("release-desk");
  await page.goto((await serve(project)).url(`/machines?file=${RELEASE}`));
  await expect(details(page)).toContainText("The lint finds nothing");
  editFile(project, RELEASE, 'tags: ["irreversible"],', "after: { 5: 'blocked' },");
  await expect(page.locator('[data-state-id="release.publishing"][data-lint]')).toBeVisible();
  editFile(project, RELEASE, "const HOUR", "const const HOUR");
  await expect(page.getByRole("alert")).toContainText("release.tsx:14");
  await expect(page.locator('[data-state-id="release.publishing"]')).toBeVisible();
  editFile(project, RELEASE, "const const HOUR", "const HOUR");
  await expect(page.getByRole("alert")).toHaveCount(0);
});

test("an ordinary machine gets the rules for durable machines only from the switch", async ({ page, serve }) => {
  const source = `import { createMachine } from "xstate";
    export default createMachine({ id: "lamp", initial: "on", states: { on: { after: { 500: "off" } }, off: { type: "final" } } });`;
  await page.goto((await serve(scratchProject({ "lamp.ts": source }))).url());
  await expect(details(page)).toContainText("The lint finds nothing");
  await page.getByRole("switch", { name: "Rules for durable machines" }).check();
  await expect(details(page)).toContainText("XSTATE_AFTER_UNSUPPORTED");
  await expect(details(page)).not.toContainText(/<Timer>|Smithers/);
  await page.getByRole("switch").uncheck();
  await expect(page.locator("[data-lint]")).toHaveCount(0);
});

test("a factory's machine says what is unknown, and simulates as uncertain", async ({ page, serve }) => {
  const source = `import { createMachine } from "xstate";
    export const makeLamp = (watts) => createMachine({ id: "lamp", context: { watts, saved: localStorage.getItem("lamp") },
      initial: "on", states: { on: { on: { FLIP: "off" } }, off: { on: { FLIP: "on" } } } });`;
  await page.goto((await serve(scratchProject({ "lamp.ts": source }))).url());
  await expect(page.getByRole("note")).toContainText("made in makeLamp from watts and localStorage.getItem()");
  await button(page, "Simulate").click();
  await button(page.locator(".moves"), "FLIP").click();
  await expectLit(page, "lamp", "off");
  await expect(page.getByText(/uncertain/i).first()).toBeVisible();
});

test("coverage counts every run, and leads to them", async ({ page, serve }) => {
  await page.goto((await serve(copyProject("release-desk"))).url(`/machines?file=${RELEASE}`));
  await button(page, "Coverage").click();
  await expect(details(page)).toContainText(/18 runs.*awaitingApproval1 run.*inReview4 runs.*Never usedblockedstate/s);
  await button(details(page), /awaitingApproval/).click();
  await expect(page.getByRole("region", { name: "Definition" })).toContainText(/release\.tsx:\d+/);
  await details(page)
    .getByRole("link", { name: /awaiting-approval/ })
    .first()
    .click();
  await expectLit(page, "release", "awaitingApproval");
});

test("a collapsed parallel state counts each run once", async ({ page, serve }) => {
  await page.goto((await serve(copyProject("release-desk"))).url(`/machines?file=${RELEASE}&mode=coverage`));
  const here = (id) => page.locator(`[data-state-id="release.${id}"] > .chart-chips .chart-parked`);
  await expect(here("preparing.notes.inReview")).toHaveText("4 here");
  await expect(here("preparing.checks.green")).toHaveText("4 here");
  await expect(here("preparing")).toHaveCount(0);
  await button(page, "Collapse preparing.notes").click();
  await expect(here("preparing.notes")).toHaveText("4 here");
  await button(page, "Collapse all").click();
  await expect(here("preparing")).toHaveText("4 here");
});

test("coverage and the selection survive a reload, and Back undoes them", async ({ page, serve }) => {
  await page.goto((await serve(copyProject("release-desk"))).url(`/machines?file=${RELEASE}`));
  const definition = page.getByRole("region", { name: "Definition" });
  await button(page, "Coverage").click();
  await button(page, "shelved").click();
  await button(details(page), /^CHECK_FAILED/).click();
  await page.reload();
  await expect(definition.getByRole("heading").first()).toHaveText("CHECK_FAILED");
  await expect(details(page)).toContainText("18 runs");
  await page.goBack();
  await expect(definition).toContainText("release.shelved");
  await page.goBack();
  await expect(definition).toHaveCount(0);
  await page.goBack();
  await expect(details(page)).toContainText("The lint finds nothing");
});

test("coverage folds only what no earlier visit or command has, and all again after an edit", async ({
  page,
  context,
  serve,
}) => {
  let folds = 0;
  // Each batch that is folded starts with this read.
  context.on("request", (request) => {
    if (request.url().includes("/read/fingerprints")) folds++;
  });
  async function foldsOfVisit(server) {
    await page.goto("about:blank");
    folds = 0;
    await page.goto(server.url(`/machines?file=${RELEASE}&mode=coverage`));
    await page.locator("[data-state-id]").first().waitFor();
    await expect(details(page)).toContainText("18 runs used 19 of 20 states");
    return folds;
  }
  test.slow();
  const visited = copyProject("release-desk");
  const first = await serve(visited);
  const saved = page.waitForResponse("**/api/summaries", { timeout: 0 });
  expect(await foldsOfVisit(first)).toBeGreaterThan(0);
  await saved;
  await first.stop();
  expect(await foldsOfVisit(await serve(visited))).toBe(0);

  const project = copyProject("release-desk");
  await foldback(project, ["runs"]);
  expect(await foldsOfVisit(await serve(project))).toBe(0);
  editFile(project, RELEASE, 'initial: "researching"', 'initial: "blocked"');
  await expect(details(page)).toContainText("18 runs used 1 of 20 states");
  expect(folds).toBeGreaterThan(0);
});

test("a simulation finishes invokes, fires timers and forks", async ({ page, serve }) => {
  await page.goto((await serve(copyProject("release-desk"))).url("/machines?file=.smithers/workflows/hotfix.tsx"));
  await button(page, "Simulate").click();
  await button(page, "PATCHED").last().click();
  await button(page, "Finish runSmokeTests").click();
  await button(page, "Send").click();
  await expectLit(page, "hotfix", "soaking");
  await page.keyboard.press("ArrowLeft");
  await button(page, "Fail runSmokeTests").click();
  await button(page, "Create what-if").click();
  await expectLit(page, "hotfix", "patching");
  await page.goBack();
  await atRow(page, 0);
  await page.keyboard.press("End");
  await button(page, /^Fire after/).click();
  await atRow(page, 2);
  await expectLit(page, "hotfix", "shipped");
});

for (const [route, amount] of [
  ["without the manager", 20],
  ["through the manager", 400],
]) {
  test(`the Solmyr support desk reaches a refund ${route}`, async ({ page, serve }) => {
    const project = scratchProject({ "desk.json": machineFile("support-desk.solmyr.json") });
    await page.goto((await serve(project, ["desk.json", "--port", "0"])).url());
    await expect(page.locator("[data-state-id]").getByText("tool findOrder")).toBeVisible();
    await button(page, "Simulate").click();
    const take = async (name, payload) => {
      await button(page.locator(".moves"), name).click();
      if (!payload) return;
      await page.getByRole("textbox", { name: "Payload" }).fill(JSON.stringify(payload));
      await button(page, "Send").click();
    };
    await take(/gaveOrderId/, { orderId: "A-17" });
    await take("findOrder done", { result: { amount } });
    await take(/wantsRefund/);
    if (amount > 50) {
      await expectLit(page, "desk", { helping: "askingManager" });
      await take(/managerAgreed/);
    }
    await take("issueRefund done", { result: {} });
    await expectLit(page, "desk", { helping: "refunded" });
    expect(await page.content()).not.toContain("example-secret");
  });
}

test("a folder of machines opens on them, and a Stately export simulates with the user's guards", async ({
  page,
  serve,
}) => {
  const door = {
    id: "door",
    initial: "shut",
    states: { shut: { on: { OPEN: { target: "open", guard: { type: "unlocked" } } } }, open: { type: "final" } },
  };
  await page.goto((await serve(scratchProject({ "src/door.json": JSON.stringify(door) }))).url());
  await expect(page).toHaveURL(/machines\?file=src\/door\.json/);
  await expect(details(page)).toContainText("GUARD_NOT_IMPLEMENTED");
  await button(page, "Simulate").click();
  await button(page.locator(".moves"), "OPEN").click();
  await button(page, "Send").click();
  await expectLit(page, "door", "open");
});
