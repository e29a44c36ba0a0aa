import { atRow, button, details, expect, test } from "./support/page.ts";
import { copyProject, editFile, expectedOf } from "./support/projects.ts";
import { storedRuns } from "./support/recorded-runs.ts";

const { launch } = expectedOf("release-desk");

test("the dialog keeps what was typed, names what would be lost, and cuts only the later rows", async ({
  page,
  serve,
}) => {
  const server = await serve(copyProject("release-desk"));
  const dialog = page.getByRole("dialog");
  const create = () => button(page, "Create what-if").click();
  await page.goto(server.url("/runs/launch?at=8"));
  await button(page, "What if…").click();
  await button(dialog, /Change the input/).click();
  const input = page.getByRole("textbox", { name: "Input" });
  const mistyped = JSON.stringify({ ...launch.input, chanel: "beta" });
  await input.fill(mistyped);
  await page.getByLabel("Keep the later rows").uncheck();
  await button(dialog, "Send another signal").click();
  await page.getByLabel("Signal name").fill("REVISE ");
  await create();
  await expect(dialog.getByRole("alert")).toContainText('"REVISE " ends with a space');
  await button(dialog, /Change the input/).click();
  await expect(input).toHaveValue(mistyped);
  await create();
  await expect(dialog.getByRole("alert")).toContainText("no chanel");
  await input.fill(mistyped.replace("chanel", "channel"));
  await create();
  await expect(page.getByText(/Changed the input, and cut the rows from 9 on/)).toBeVisible();
  await atRow(page, 8);

  await page.goto(server.url("/runs/launch?at=1"));
  await button(page, "What if…").click();
  await button(dialog, /Finish draft-r0/).click();
  await expect(dialog).toContainText("This replaces row 3");
  await create();
  await expect(page.getByText(/Added draft-r0 after row 1, which replaces row 3/)).toBeVisible();
});

test("a double click makes one what-if, and an event that can't be added says why", async ({ page, serve }) => {
  const project = copyProject("release-desk");
  editFile(project, ".smithers/workflows/release.tsx", "SIGN_OFF: {", "RECALL: {}, SIGN_OFF: {");
  await page.goto((await serve(project)).url("/runs/early-sign-off"));
  await button(details(page), "RECALL").click();
  await expect(page.getByRole("dialog")).toContainText("RECALL can't be added here. No source was seen to give it");
  await page.keyboard.press("Escape");
  await button(page, "Had it arrived in time").dblclick();
  await atRow(page, 6);
  expect(storedRuns(project)).toHaveLength(1);
});
