import AxeBuilder from "@axe-core/playwright";
import { atRow, button, expect, expectLit, test } from "./support/page.ts";
import { copyProject } from "./support/projects.ts";
import { recordedShop } from "./support/shop.ts";

async function expectAccessible(page, screen) {
  const { violations } = await new AxeBuilder({ page }).analyze();
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  expect(
    serious.flatMap(({ id, nodes }) =>
      nodes.slice(0, 3).map(({ target, failureSummary }) => `${screen}: ${id} ${target} ${failureSummary}`),
    ),
  ).toEqual([]);
}

for (const colorScheme of ["light", "dark"]) {
  test(`axe finds nothing serious in the ${colorScheme} theme`, async ({ page, serve }) => {
    const server = await serve(copyProject("release-desk"));
    await page.emulateMedia({ colorScheme });
    for (const [path, ready] of [
      ["/machines?file=.smithers/workflows/hotfix.tsx", "XSTATE_RAISE"],
      ["/compare/launch/revision-limit?at=7", "paths differ"],
      ["/runs/early-sign-off?at=1", "replay matches"],
      ["/runs/revision-limit?at=7", "replay matches"],
    ]) {
      await page.goto(server.url(path));
      await expect(page.getByText(ready).first()).toBeVisible();
      await expect(page.locator("[data-state-id]").first()).toBeVisible();
      await expectAccessible(page, path);
    }
    for (const key of ["w", "Control+k"]) {
      await page.keyboard.press(key);
      await expect(page.getByRole("dialog")).toBeVisible();
      await expectAccessible(page, key);
      await page.keyboard.press("Escape");
    }
  });

  test(`axe finds nothing serious in a recording in the ${colorScheme} theme`, async ({ page, serve }) => {
    const server = await serve(recordedShop());
    await page.emulateMedia({ colorScheme });
    await page.goto(server.url("/runs/paid?at=7&view=sequence"));
    await expectLit(page, "payment", "retrying");
    await expectAccessible(page, "the sequence");
    await page.keyboard.press("v");
    await button(page, "Select runs to delete").click();
    await expectAccessible(page, "the rows, and runs to delete");
  });

  test(`axe finds nothing serious among tasks in the ${colorScheme} theme`, async ({ page, serve }) => {
    const server = await serve(copyProject("night-shift"));
    await page.emulateMedia({ colorScheme });
    await page.goto(server.url("/runs/sweep-failed?task=code-T-103"));
    await expect(page.getByRole("list", { name: "Steps" })).toBeVisible();
    await expectAccessible(page, "a failed task");
    await page.goto(server.url("/runs/sweep-shipped?at=4&task=code-T-101::1"));
    await button(page, "Compare with round 1").click();
    await expect(page.locator("ins")).toBeVisible();
    await expectAccessible(page, "two rounds");
    await page.goto(server.url("/compare/sweep-shipped/sweep-failed?task=plan"));
    await expect(page.locator("ins")).toBeVisible();
    await expectAccessible(page, "two runs");
  });
}

test("a run can be opened, branched and compared without the mouse", async ({ page, serve }) => {
  await page.goto((await serve(copyProject("release-desk"))).url("/runs/launch"));
  await atRow(page, 10);
  await page.keyboard.press("Control+k");
  await page.keyboard.type("open awaiting-approval");
  await page.keyboard.press("Enter");
  await atRow(page, 0);
  await page.keyboard.press("w");
  await expect(button(page, /Approve gate-1/)).toBeVisible();
  await button(page, /Approve gate-1/).press("Enter");
  await page.getByRole("textbox", { name: "Payload" }).press("Control+Enter");
  await expectLit(page, "release", { preparing: { notes: "drafting", checks: "running" } });
  await page.keyboard.press("c");
  await expect(page.getByRole("option").first()).toContainText("parent");
  await page.keyboard.press("Enter");
  await expect(page.getByText(/Same through row 0/)).toBeVisible();
});
