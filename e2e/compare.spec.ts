import { foldback } from "./support/inspector.ts";
import { atRow, button, details, expect, expectLit, test } from "./support/page.ts";
import { copyProject, expectedOf } from "./support/projects.ts";
import { smithersWriter } from "./support/smithers-writer.ts";

const runs = expectedOf("release-desk");
const labelled = (wanted) => Object.values(runs).find(({ label }) => label === wanted);
const sides = (page) => ["A", "B"].map((side) => page.getByRole("region", { name: `Run ${side}`, exact: true }));

test("a fork is one click from its parent, scrubbed together or apart", async ({ page, serve }) => {
  await page.goto((await serve(copyProject("release-desk"))).url("/runs/launch"));
  await page.getByRole("navigation", { name: "Related runs" }).getByRole("link", { name: "manager-says-no" }).click();
  await expect(
    page.getByText(/Same through row 0 \(forked at frame 2\).*A ended in released; B ended in shelved/),
  ).toBeVisible();
  const [a, b] = sides(page);
  const [left, right] = [runs.launch, labelled("manager-says-no")].map(({ machines }) => machines.release);
  await page.keyboard.press("Home");
  for (let seq = 0; seq <= 4; seq++) {
    await page.keyboard.press("ArrowRight");
    await atRow(page, seq);
    await expectLit(a, "release", left[seq + 1].value);
    await expectLit(b, "release", (right[seq + 1] ?? right.at(-1)).value);
  }
  await expect(page.getByRole("row", { name: /^round/ })).toHaveText(
    `round${left[5].context.round}${right.at(-1).context.round}`,
  );
  await button(page, /1 shared row/).click();
  await expect(page.getByRole("region", { name: "Rows, aligned" }).getByText("output research-1")).toHaveCount(2);

  await button(page, "Linked scrub").click();
  await button(page, "Step B").click();
  await page.keyboard.press("Home");
  await expectLit(b, "release", "researching");
  await expectLit(a, "release", left[5].value);
  await expect(page).toHaveURL(/at=4&atB=-1/);
});

test("launch's approval becomes a denial, is compared, and outlives the server", async ({ page, serve }) => {
  const project = copyProject("release-desk");
  const server = await serve(project);
  await page.goto(server.url("/runs/launch?at=1"));
  await button(page, "Edit this row").click();
  await button(page, "Deny").click();
  await page.getByText("Do it for real in Smithers").click();
  await expect(page.getByRole("dialog")).toContainText(
    /--run-id launch --frame 2.*smithers deny "\$fork" --node gate-1/s,
  );
  await button(page, "Create what-if").click();
  await expect(page.getByText(/Hypothetical.*the recorded ones/)).toBeVisible();
  // The recorded fork that was really denied there was researching again.
  await expectLit(page, "release", labelled("manager-says-no").machines.release[2].value);
  await button(page, "Rename").click();
  await page.getByLabel("Name", { exact: true }).fill("denied");
  await button(page, "Save").click();
  await page.getByRole("link", { name: "Compare with parent" }).click();
  await expect(page.getByText(/Same through row 0.*different approved.*B waits in researching/)).toBeVisible();

  await server.stop();
  await page.goto((await serve(project)).url("/runs/launch"));
  await page.locator(".run-item").filter({ hasText: "denied" }).click();
  await expectLit(page, "release", "researching");
  expect((await foldback(project, ["diff", "launch", "denied", "--json"])).json.firstDifferentRow).toBe(1);
  await button(page, "Delete").click();
  await button(page, "Delete for good").click();
  await expect(page).toHaveURL(/runs\/launch$/);
  await expect(page.locator(".run-item").filter({ hasText: "denied" })).toHaveCount(0);
});

test("what-ifs send, time out, drop, change the input and arrive in time", async ({ page, serve }) => {
  const server = await serve(copyProject("release-desk"));
  const create = () => button(page, "Create what-if").click();
  await page.goto(server.url("/runs/early-sign-off"));
  await button(page, "Had it arrived in time").click();
  await expectLit(page, "release", { publishing: "tagging" });
  await button(page, "What if…").click();
  await expect(button(page, /Finish tag/)).toHaveAttribute("aria-pressed", "true");
  await create();
  await expectLit(page, "release", { publishing: "uploading" });

  await page.goto(server.url("/runs/awaiting-review"));
  await button(details(page), /^REVISE/).click();
  await page.getByRole("textbox", { name: "Payload" }).fill('{ "reviewer": "x", "feedback": 3 }');
  await create();
  await expect(page.getByRole("alert")).toContainText("feedback");
  await button(page, /Time out/).click();
  await create();
  await expectLit(page, "release", "expired");

  await page.goto(server.url("/runs/launch?at=7"));
  await button(page, "Drop it").click();
  await page.getByLabel("Keep the later rows").uncheck();
  await create();
  await atRow(page, 6);

  await page.goto(server.url("/runs/launch?at=-1"));
  await button(page, "Change the input").click();
  await page.getByRole("textbox", { name: "Input" }).fill(JSON.stringify(labelled("beta-channel").input));
  await create();
  await expect(details(page)).toContainText(/Late.*finished at row 9/s);
});

test("Compare opens at the first difference, and linked playheads follow the aligned rows", async ({ page, serve }) => {
  const server = await serve(copyProject("release-desk"));
  const fork = Object.keys(runs).find((id) => runs[id].label === "shorter-notes");
  await page.goto(server.url(`/compare/launch/${fork}`));
  await atRow(page, 5);
  await page.keyboard.press("End");
  await atRow(page, 10);
  await page.keyboard.press("d");
  await atRow(page, 5);

  // The second has two more rows before its first draft.
  await page.goto(server.url("/compare/happy-path/three-revisions?at=3"));
  const transport = page.locator(".transport-row");
  await expect(page.getByText("5 fields differ")).toBeVisible();
  await expect(button(page, "1 shared row (A 2, B 4)")).toBeVisible();
  await page.keyboard.press("ArrowRight");
  await expect(transport).toHaveText("A row 4 B row 6");
  await expect(button(page, "Linked scrub")).toHaveAttribute("aria-pressed", "true");
  await button(page, "Linked scrub").click();
  await button(page, "Step B").click();
  await page.keyboard.press("ArrowRight");
  await expect(transport).toHaveText("B row 7");
  await expect(page).toHaveURL(/at=4&atB=7/);
  await button(page, "Linked scrub").click();
  await expect(page.getByText("Payload · only B has a row here")).toBeVisible();
});

test("Compare keeps the chosen machine, though only one run has it", async ({ page, serve }) => {
  await page.goto((await serve(copyProject("styles"))).url("/runs/fleet?machine=host-ash"));
  await button(page, "Compare").click();
  await page.getByRole("option", { name: /^order-shipped/ }).click();
  await expect(page.getByText("Only A has host-ash.")).toBeVisible();
  await button(page, "Last row").click();
  const { value, context } = expectedOf("styles").fleet.machines["host-ash"].at(-1);
  await expect(sides(page)[0].locator('[data-active="true"]').last()).toContainText(value);
  const table = page.getByRole("table", { name: /^Context.*only A has one/ });
  await expect(table.getByRole("row", { name: /^millis/ })).toHaveText(`millis${context.millis}absent`);
  const rows = page.getByRole("region", { name: "Rows, aligned" });
  await expect(button(rows, /deploy-ash/)).toContainText("→");
  await expect(button(rows, /deploy-cedar/)).toContainText("unread");
});

test("long names stay clear of the header's buttons in a small window", async ({ page, serve }) => {
  const project = copyProject("release-desk");
  const names = ["one", "two"].map((end) => `${"a-long-name-".repeat(8)}${end}`);
  for (const name of names) smithersWriter(project).addRun(name, "launch");
  await page.setViewportSize({ width: 1024, height: 640 });
  await page.goto((await serve(project)).url(`/compare/${names.join("/")}`));
  const { x, width } = await page.getByRole("heading", { level: 1 }).getByTitle(names[1]).boundingBox();
  expect(width).toBeGreaterThan(100);
  expect(x + width).toBeLessThan((await button(page, "Linked scrub").boundingBox()).x);
});
