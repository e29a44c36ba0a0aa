import { button, details, expect, openExport, test } from "./support/page.ts";
import { copyProject } from "./support/projects.ts";

const states = (within) => within.locator("[data-state-id]");
const rows = (page) => page.getByRole("region", { name: "Rows" });

async function expectUnknown(page, owner) {
  await expect(page.getByText(`This ${owner} has no machine "nope"`)).toBeVisible();
  await expect(states(page)).toHaveCount(0);
}

async function expectOffered(page) {
  await button(page, "Show release").click();
  await expect(states(page).first()).toHaveAttribute("data-state-id", "release");
  expect(page.url()).toContain("machine=release");
}

for (const where of ["page", "export"]) {
  test(`a run's ${where} says that a machine is unknown, and shows only the rows`, async ({ page, serve }) => {
    const project = copyProject("release-desk");
    if (where === "export") await openExport(page, project, "launch", "#machine=nope");
    else await page.goto((await serve(project)).url("/runs/launch?machine=nope"));
    await expectUnknown(page, "run");
    await expect(rows(page)).toContainText("gate-1");
    await expect(rows(page)).not.toContainText("moved");
    await expect(details(page)).toContainText("Payload");
    await expect(details(page)).not.toContainText("Context");
    await expectOffered(page);
  });
}

test("the Machines screen says that a machine is unknown", async ({ page, serve }) => {
  const server = await serve(copyProject("release-desk"));
  await page.goto(server.url("/machines?file=.smithers/workflows/release.tsx&machine=nope"));
  await expectUnknown(page, "file");
  await expect(button(page, "Simulate")).toHaveCount(0);
  await expectOffered(page);
});

test("Compare says which side lacks the machine", async ({ page, serve }) => {
  const server = await serve(copyProject("release-desk"));
  const [a, b] = ["Run A", "Run B"].map((name) => page.getByRole("region", { name }));
  await page.goto(server.url("/compare/translate-stalled/launch?machine=release"));
  await expect(a).toContainText('This run has no machine "release"');
  await expect(states(b).first()).toHaveAttribute("data-state-id", "release");
  await expect(states(a)).toHaveCount(0);

  await page.goto(server.url("/compare/translate-stalled/launch?machine=nope"));
  await expect(page.getByText('This run has no machine "nope"')).toHaveCount(2);
  const values = page.getByRole("region", { name: "Values" });
  await expect(values).toContainText("Payload");
  await expect(values).not.toContainText("Context");
});
