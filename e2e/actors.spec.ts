import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { atRow, banner, button, details, expect, expectLit, openExport, test } from "./support/page.ts";
import { editFile, writeFiles } from "./support/projects.ts";
import { recordedShop } from "./support/shop.ts";

const LIVE_PROGRAM = `import { createActor, SimulatedClock } from "xstate";
import { openStore, recordActor } from "foldback/store";
import { checkout } from "./checkout.mjs";

const inspect = recordActor(openStore().createRun({ id: "live", workflow: "checkout.mjs" }));
const actor = createActor(checkout, { clock: new SimulatedClock(), inspect }).start();
process.stdin.on("data", (type) => actor.send({ type: String(type) }));
console.log("started");
`;

const actor = (page, address) => page.locator(`[role=treeitem][data-actor="${address}"]`);
const header = (page) => page.getByRole("banner");
const runList = (page) => page.getByRole("navigation", { name: "Runs" });

/** From row 7 of the run `paid`, where the first charge fails. */
async function expectActorsShown(page) {
  await expectLit(page, "payment", "retrying");
  await expect(page.getByRole("treeitem")).toHaveText([
    /checkout\s*paying/,
    /cart\s*locked/,
    /payment\s*retrying/,
    /charge promise\s*failed at row 7/,
  ]);
  await expect(page.locator(".message[aria-current]")).toHaveAccessibleName(
    /from checkout\/payment\/charge to checkout\/payment, → retrying/,
  );
  for (const text of ["Caused by row 4 ← row 2, SUBMIT from outside", "triesLeft said yes", "noteTry", "Date.now()"]) {
    await expect(details(page)).toContainText(text);
  }

  await page.getByRole("button", { name: /^Row 3: LOCK/ }).click();
  await expectLit(page, "cart", "locked");
  await page.keyboard.press("ArrowLeft");
  await expectLit(page, "checkout", "paying");
  await expect(details(page)).toContainText("notify(), not kept");

  // A chosen actor stays, whoever takes the row.
  await button(details(page), "actor checkout/cart").click();
  await expectLit(page, "cart", "filled");
  await page.keyboard.press("Home");
  await expectLit(page, "cart", "empty");
  await button(page, "this actor").click();
  await expect(page.locator(".message-seq")).toHaveText(["1", "3"]);
  await actor(page, "checkout/cart").press("ArrowUp");
  await expect(actor(page, "checkout")).toBeFocused();
  await button(page, "Show the chart of payment").click();
  await expectLit(page, "payment", "idle");

  await page.keyboard.press("End");
  await actor(page, "checkout/payment/charge").click();
  await expect(page.getByText("charge has no chart")).toBeVisible();
  await expect(page.locator("body")).not.toContainText(/Smithers|frame|task/i);
}

test("a recording shows its actors, their charts and their messages", async ({ page, serve }) => {
  await page.goto((await serve(recordedShop())).url("/runs/paid?at=7&view=sequence"));
  await expect(header(page)).toContainText("Today's code agrees at 10 of 11 rows; 1 read the clock");
  await expectActorsShown(page);
});

test("its export does the same offline, without secrets", async ({ page }) => {
  const project = recordedShop();
  await openExport(page, project, "paid", "#at=7&view=sequence");
  await expectActorsShown(page);
  await actor(page, "checkout").click();
  await expect(details(page)).toContainText("https://ann:•••@pay.example/v1");
  expect(readFileSync(join(project, "export.html"), "utf8")).not.toContain("S3CRET");
});

test("runs say how they ended, and edited code is shown beside the record", async ({ page, serve }) => {
  const project = recordedShop();
  const server = await serve(project);
  for (const [run, status] of Object.entries({
    crashed: "crashed",
    stopped: "stopped",
    left: "ended",
    paid: "finished",
  })) {
    await page.goto(server.url(`/runs/${run}`));
    await expect(header(page).getByRole("img", { name: status })).toBeVisible();
  }
  await expect(banner(page)).toContainText("finished in thanked");

  editFile(project, "checkout.mjs", "context.tries < 2", "context.tries < 0");
  await expect(page.getByText("Today's code would not do this.")).toBeVisible();
  await button(page, "Go there").click();
  await expectLit(page, "payment", "retrying");
  await expect(details(page)).toContainText("today's code ends in declined");

  editFile(project, "checkout.mjs", "export const cart", "export const const");
  await expect(header(page)).toContainText("Not compared with today's code");
  await expectLit(page, "payment", "retrying");
});

test("jumps, what-ifs, comparisons and coverage work on a child actor", async ({ page, serve }) => {
  const server = await serve(recordedShop());
  await page.goto(server.url("/runs/paid?machine=checkout/payment"));
  await page.getByRole("textbox", { name: /Jump to where/ }).fill("context.amount > 0");
  await page.keyboard.press("Enter");
  await atRow(page, 4);
  await button(page, "What if…").click();
  await button(page, /Finish charge/).click();
  await page.getByRole("checkbox", { name: "Keep the later rows" }).uncheck();
  await button(page, "Create what-if").click();
  await expectLit(page, "payment", "paid");
  await expect(actor(page, "checkout")).toContainText("uncertain");
  await actor(page, "checkout").click();
  await expect(page.getByText("Uncertain.", { exact: true })).toBeVisible();

  await page.goto(server.url("/compare/paid/crashed"));
  await page.getByRole("combobox", { name: "Actor" }).selectOption("checkout/cart");
  await expect(page.getByText("Rows differ")).toBeVisible();
  await button(page, "Last row").click();
  await expectLit(page.getByRole("region", { name: "Run A" }), "cart", "locked");
  await expectLit(page.getByRole("region", { name: "Run B" }), "cart", "filled");

  await page.goto(server.url("/machines?file=checkout.mjs&machine=payment"));
  await button(page, "Coverage").click();
  await expect(details(page)).toContainText("4 runs used 4 of 5 states and 4 of 5 transitions");
});

test("a live recording is followed, and so is a child that starts later", async ({ page, serve }) => {
  const project = writeFiles(recordedShop(), { "live.mjs": LIVE_PROGRAM });
  const program = spawn(process.execPath, ["live.mjs"], { cwd: project });
  try {
    await once(program.stdout, "data");
    await page.goto((await serve(project)).url("/runs/live?machine=checkout/payment"));
    await expect(header(page)).toContainText("recording");
    await expectLit(page, "payment", "idle");
    program.stdin.write("SUBMIT");
    await expectLit(page, "payment", "retrying");
    await expect(actor(page, "checkout/payment/charge")).toContainText("failed");
  } finally {
    program.stdin.end();
  }
  await expect(header(page)).toContainText("ended with its program");
});

test("the runs that a filter shows are deleted together, after a question", async ({ page, serve }) => {
  await page.goto((await serve(recordedShop())).url("/runs/paid"));
  await button(page, "Select runs to delete").click();
  await page.getByRole("checkbox", { name: /Select .*paid/ }).check();
  await page.getByRole("searchbox", { name: "Filter runs" }).fill("state:editing");
  await page.getByRole("checkbox", { name: "All 3" }).check();
  await page.getByRole("checkbox", { name: /Select .*left/ }).uncheck();
  await button(page, "Delete 2…").click();
  await button(page.getByRole("dialog", { name: "Delete 2 runs?" }), "Delete 2 runs for good").click();
  await expect(page.getByRole("dialog")).toBeHidden();
  await page.getByRole("searchbox", { name: "Filter runs" }).clear();
  await expect(runList(page).getByRole("link")).toHaveText([/left/, /paid/]);
});
