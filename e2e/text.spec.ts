import { button, details, expect, test } from "./support/page.ts";
import { copyProject } from "./support/projects.ts";
import { smithersWriter } from "./support/smithers-writer.ts";

const whole = (page) => page.getByRole("dialog").getByRole("region", { name: "The whole value" });

test("a string reads as text, and opens wide from the keyboard however long it is", async ({
  page,
  context,
  serve,
}) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  const project = copyProject("release-desk");
  const note = 'Say "hello".\nThen leave.';
  const huge = `${"A line of a long report.\n".repeat(200_000)}The end.`;
  smithersWriter(project).signal("awaiting-review", 7, "NOTE", { note, digit: "1", one: 1, none: "", huge });
  await page.goto((await serve(project)).url("/runs/awaiting-review"));
  const payload = details(page).locator(".tree").first();
  await expect(payload.locator(".prose").first()).toBeVisible();
  expect(await payload.locator(".prose").first().innerText()).toBe(note);
  await expect(payload.locator(".tree-value")).toContainText(['"1"', /^1$/, '""']);

  const opener = button(payload, "Open payload.huge wide");
  await opener.focus();
  await page.keyboard.press("Enter");
  await expect(whole(page)).toBeVisible();
  expect(await whole(page).evaluate(({ textContent }) => textContent.length)).toBe(huge.length);
  await button(page, "Copy the text").click();
  await expect.poll(() => page.evaluate(async () => (await navigator.clipboard.readText()).length)).toBe(huge.length);
  await page.keyboard.press("Escape");
  await expect(opener).toBeFocused();
});

test("what changed within a text is marked, in the details and in Compare", async ({ page, serve }) => {
  const project = copyProject("release-desk");
  const writer = smithersWriter(project);
  const start = "All work. ".repeat(8000);
  for (const [run, colour] of Object.entries({ one: "red", two: "blue" })) {
    writer.addRun(run, "launch");
    writer.signal(run, 0, "NOTE", { text: `${start}Paint it ${colour} today.` });
  }
  const retitle = writer.db.prepare("update draft set title = ? where run_id = 'launch' and node_id = ?");
  retitle.run("Out on a cold day", "draft-r0");
  retitle.run("Out on a warm day", "draft-r1");
  const server = await serve(project);
  await page.goto(server.url("/compare/one/two"));
  const values = page.getByRole("region", { name: "Values" });
  await expect(values.locator(".prose").locator("del, ins")).toHaveText(["red", "blue"]);
  await expect(page.getByRole("region", { name: "Rows, aligned" })).toContainText(/red today.*blue today/);
  await button(values, "Open text wide").click();
  await expect(whole(page).locator("del, ins")).toHaveText(["red", "blue"]);
  await button(page.getByRole("dialog"), "B").click();
  await expect(whole(page)).toContainText("Paint it blue today.");

  await page.goto(server.url("/runs/launch?at=6"));
  await expect(details(page).locator("del, ins")).toHaveText(["cold", "warm"]);
  await button(details(page), "Open the change to title wide").click();
  await button(page, "Before").click();
  await expect(whole(page)).toHaveText("Out on a cold day");
});
