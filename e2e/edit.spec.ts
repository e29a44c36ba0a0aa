import { atRow, button, expect, expectLit, test } from "./support/page.ts";
import { copyProject, editFile } from "./support/projects.ts";

const RELEASE = ".smithers/workflows/release.tsx";
const LIMIT = "context.revision < context.maxRevisions";

const notice = (page) => page.getByRole("region", { name: "Your edits" });
const side = (page, letter) => page.getByRole("region", { name: `Run ${letter}` });
const preparing = (notes) => ({ preparing: { notes, checks: "green" } });

async function opened(page, serve) {
  const project = copyProject("release-desk");
  const server = await serve(project);
  await page.goto(server.url("/runs/three-revisions"));
  await expect(page.locator('[data-active="true"]').first()).toBeVisible();
  return project;
}

test("a save lists the runs that it changes, and each opens before and after the edit", async ({ page, serve }) => {
  const project = await opened(page, serve);
  await expect(notice(page)).toBeHidden();
  editFile(project, RELEASE, LIMIT, "context.revision <");
  await expect(notice(page)).toContainText("no longer loads");
  editFile(project, RELEASE, "context.revision <", "context.revision < 1");
  await expect(notice(page)).toContainText("change 2 of 27 runs, none unfinished");

  await notice(page)
    .getByRole("link", { name: /three-revisions/ })
    .click();
  for (const reloads of [false, true]) {
    if (reloads) await page.reload();
    await atRow(page, 9);
    await expect(side(page, "A")).toContainText("Before the edit: three-revisions");
    await expect(side(page, "B")).toContainText("After the edit: three-revisions");
    await expectLit(side(page, "A"), "release", preparing("drafting"));
    await expectLit(side(page, "B"), "release", preparing("inReview"));
  }

  const address = page.url();
  await button(notice(page), "Take as base").click();
  await expect(notice(page)).toBeHidden();
  await expect(page).toHaveURL(/runs\/three-revisions\?at=9/);
  await page.goto(address);
  await expect(page.getByRole("alert")).toContainText("The code from before that edit is gone");
  editFile(project, RELEASE, "context.revision < 1", "1 > context.revision");
  await expect(notice(page)).toContainText("change no run's state or context. Not compared: 7 runs without a machine.");
});

test("unfinished runs come first, and a dismissed notice is back at the next save", async ({ page, serve }) => {
  const project = await opened(page, serve);
  editFile(project, RELEASE, "    round: 1,", "    round: 1, added: 0,");
  await expect(notice(page)).toContainText(/change \d+ of 27 runs/);
  const lines = await notice(page).getByRole("link").allInnerTexts();
  const haveEnded = lines.map((line) => /\n(finished|failed|cancelled)\n/.test(line));
  expect(new Set(haveEnded)).toEqual(new Set([false, true]));
  expect(haveEnded).toEqual(haveEnded.toSorted());

  await button(notice(page), "Dismiss").click();
  await expect(notice(page)).toBeHidden();
  editFile(project, RELEASE, " added: 0,", "");
  await expect(notice(page)).toContainText("change no run's state or context");
});
