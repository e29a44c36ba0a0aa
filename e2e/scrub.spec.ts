import { atRow, banner, button, details, expect, expectLit, test, timeline } from "./support/page.ts";
import { copyProject, editFile, expectedOf } from "./support/projects.ts";

const demo = expectedOf("release-desk");

for (const [name, run, machine, root] of [
  ["release-desk", "three-revisions", "release", "release"],
  ["release-desk", "db5c4a35-2b32-4f58-8ba7-a7b92f230283", "release", "release"],
  ["edge-cases", "signals", "player", "player"],
  ["edge-cases", "nested-late-mount", "cleanup-workshop", "(machine)"],
  ["moving-sources", "ballot", "minutes", "minutes"],
]) {
  test(`stepping back through ${run} lights the recorded states`, async ({ page, serve }) => {
    await page.goto((await serve(copyProject(name))).url(`/runs/${run}?machine=${machine}`));
    for (const { seq, value } of expectedOf(name)[run].machines[machine].toReversed()) {
      await atRow(page, seq);
      await expectLit(page, root, value);
      await page.keyboard.press("ArrowLeft");
    }
  });
}

test("dragging, the keys, a row and Play all move the playhead, and the address follows", async ({ page, serve }) => {
  await page.goto((await serve(copyProject("release-desk"))).url("/runs/launch"));
  await atRow(page, 10);
  const { x, y, width } = await timeline(page).boundingBox();
  await page.mouse.move(x + width - 5, y + 30);
  await page.mouse.down();
  await page.mouse.move(x + width / 2, y + 30, { steps: 12 });
  await page.mouse.up();
  await atRow(page, 5);
  await expect(page).toHaveURL(/\/runs\/launch\?at=5$/);
  await page.reload();
  await expectLit(page, "release", demo.launch.machines.release[6].value);
  await page
    .getByRole("region", { name: "Rows" })
    .getByRole("button", { name: /draft-r1/ })
    .click();
  await atRow(page, 6);
  await page.keyboard.press("Home");
  await atRow(page, -1);
  await expect(details(page)).toContainText('"3.0.0"');
  await page.keyboard.press("End");
  await button(page, "Previous row").click();
  await button(page, "Previous row").click();
  await atRow(page, 8);
  await button(page, "Play").click();
  await atRow(page, 10);
  await page
    .getByRole("link", { name: /shorter-with-migration/ })
    .first()
    .click();
  await atRow(page, 12);
  await page.goBack();
  await atRow(page, 10);
});

test("only the branch that was taken is lit", async ({ page, serve }) => {
  await page.goto((await serve(copyProject("release-desk"))).url("/runs/360b0899-e7da-405d-b7e1-50ce158a0499?at=1"));
  await expect(page.locator("[data-transition-id][data-taken]")).toHaveText([/REJECTED/, /2\s*always/], {
    useInnerText: true,
  });
  await expect(details(page).getByRole("list", { name: "Microsteps" }).getByRole("listitem")).toHaveCount(2);
});

test("each machine has a tab, and the list has forks that were never resumed first", async ({ page, serve }) => {
  await page.goto((await serve(copyProject("edge-cases"))).url("/runs/two-machines-paid-postage"));
  await page.getByRole("tab", { name: "ledger" }).click();
  await expectLit(page, "ledger", "closed");
  await expect(page).toHaveURL(/machine=ledger/);
  await expect(page.locator(".run-item").filter({ hasText: /paid-postage|override|reset-node/ })).toHaveText([
    /override/,
    /reset-node/,
    /paid-postage/,
  ]);
});

test("a fold that fails still scrubs up to its row, and a run without a chart shows its rows", async ({
  page,
  serve,
}) => {
  const project = copyProject("edge-cases");
  editFile(project, ".smithers/workflows/loops.tsx", "const note =", "const const note =");
  const server = await serve(project);
  await page.goto(server.url("/runs/guard-throws"));
  await expect(details(page)).toContainText(/the guard "tooHot".*throwing\.tsx:14/s);
  await page.keyboard.press("ArrowLeft");
  await expectLit(page, "thermostat", "watching");
  for (const [run, message, row] of [
    ["loops", /loops\.tsx:14/, "ping-eu"],
    ["no-machine", /The run finished/, "shout"],
  ]) {
    await page.goto(server.url(`/runs/${run}`));
    await expect(banner(page)).toContainText(message);
    await expect(page.getByRole("region", { name: "Rows" })).toContainText(row);
  }
  await page.goto(server.url("/runs/no-such-run"));
  await expect(page.getByRole("alert")).toContainText('There is no run "no-such-run"');
});
