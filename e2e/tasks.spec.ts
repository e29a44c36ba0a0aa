import { readFileSync } from "node:fs";
import { join } from "node:path";
import { atRow, button, details, expect, openExport, test } from "./support/page.ts";
import { copyProject } from "./support/projects.ts";
import { smithersWriter } from "./support/smithers-writer.ts";

const RESUMED_FORK = "10a7d16a-6d5c-4d14-993d-a1cd0ca387dc";

const lines = (within, text) => within.getByRole("treeitem").filter({ hasText: text });
const stateOf = (line) => line.getByRole("img");
const text = (within, name) => within.getByRole("region", { name, exact: true });
const steps = (page) => page.getByRole("list", { name: "Steps" });

/** Adds what an agent printed during the attempt at code-0 of the run `killed`. */
function printer({ db }) {
  const add = db.prepare("insert into _smithers_events values ('killed', ?, 1798890591000, ?, ?)");
  let seq = 1000;
  return (type, fields) =>
    add.run(seq++, type, JSON.stringify({ nodeId: "code-0", iteration: 0, attempt: 1, ...fields }));
}

test("a run without a machine opens on its tasks, and an attempt shows all that it did", async ({ page, serve }) => {
  await page.goto((await serve(copyProject("night-shift"))).url("/runs/sweep-failed"));
  await expect(lines(page, "polish")).toContainText("loop, 1 of 3 rounds");
  await expect(lines(page, "ship")).toContainText("not started");
  await lines(page, "code-T-103").click();
  await expect(page).toHaveURL(/task=code-T-103/);
  await expect(details(page)).toContainText("round 1 · coder · large-model");
  await expect(button(page, /Attempt 2/)).toHaveAttribute("aria-pressed", "true");
  await expect(details(page)).toContainText("The patch does not apply");
  await expect(text(page, "Prompt")).toHaveText("Fix T-103. Feedback: none");
  await expect(steps(page)).toContainText(/Editing the session module.*Edit.*src\/sesion\.ts.*No such file/s);
  await expect(page.getByRole("link", { name: /smooth/ })).toContainText("35k");

  await button(page, "What if it had finished?").click();
  await expect(button(page, /Finish code-T-103/)).toHaveAttribute("aria-pressed", "true");
  await button(page, "Create what-if").click();
  await atRow(page, 2);
  await expect(stateOf(lines(page, "code-T-103"))).toHaveAccessibleName("finished");
  await expect(lines(page, "code-T-101")).toContainText("inherited");
  await expect(lines(page, "review")).toContainText("not started");
});

test("tasks follow the playhead, and rounds are not counted as attempts", async ({ page, serve }) => {
  const server = await serve(copyProject("night-shift"));
  // By row 1, code-T-102 had failed once. Its second attempt wrote row 2, and its next round row 5.
  await page.goto(server.url("/runs/sweep-shipped?at=1"));
  const mounted = details(page).getByRole("listitem").filter({ hasText: "code-T-102" });
  await expect(mounted).toContainText("round 1 · 1 attempt, failed");
  await expect(stateOf(lines(page, "code-T-102").first())).toHaveAccessibleName("running");
  await expect(lines(page, "code-T-102").last()).toContainText("not started");
  await expect(lines(page, "polish")).toContainText(/1 of 3 rounds.*9\.7k/);
  await expect(page.getByText(/As of row 1 · .* · 15k tokens/)).toBeVisible();
  await page.keyboard.press("End");
  await expect(mounted).toContainText("round 2 · 2 attempts · wrote row 5");
  await expect(lines(page, "polish")).toContainText(/2 of 3 rounds.*49k/);

  await page.goto(server.url("/runs/recovered?at=0"));
  await expect(details(page).getByRole("listitem").filter({ hasText: "code-0" })).toHaveText("code-0 · task");
});

test("a row leads to its attempt, a state to its tasks, and a prompt to the round before", async ({ page, serve }) => {
  await page.goto((await serve(copyProject("night-shift"))).url("/runs/recovered?at=1"));
  await button(details(page), "attempt 2").click();
  await expect(text(page, "Answer")).toHaveText('{"summary":"Refreshes early.","files":2}');
  await page.locator('[data-state-id="fix.coding"]').click();
  const ran = page.getByRole("region", { name: "Tasks that ran in it" });
  await expect(ran.getByRole("button")).toHaveText(["code-0", "code-1"]);
  await button(ran, /code-1/).click();
  await atRow(page, 3);
  await button(page, "Compare with code-0").click();
  await expect(text(page, "Prompt").locator("del")).toHaveText("none");
  await expect(text(page, "Prompt").locator("ins")).toHaveText("The plan's second step has no test.");
});

test("the keyboard goes through the tree, and a subflow leads to its run", async ({ page, serve }) => {
  await page.goto((await serve(copyProject("task-shapes"))).url("/runs/book?task=proof"));
  await expect(details(page).getByRole("link", { name: "book:child:proof:0" })).toBeVisible();
  await page.keyboard.press("ArrowDown");
  await expect(lines(page, "read").first()).toBeFocused();
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  await expect(lines(page, "read")).toHaveCount(1);
  await page.keyboard.press("ArrowUp");
  await page.keyboard.press("Enter");
  await expect(page).toHaveURL(/runs\/book%3Achild%3Aproof%3A0\?view=tasks&task=read/);
  await expect(steps(page)).toContainText("Take 1: ␛[31m<b>writing</b>");
});

test("search finds prompts and answers", async ({ page, serve }) => {
  await page.goto((await serve(copyProject("night-shift"))).url("/runs/sweep-shipped?at=0"));
  const rows = page.getByRole("region", { name: "Rows" });
  await page.getByLabel("Search rows").fill("FEEDBACK: THE PLAN");
  await expect(rows.getByRole("button", { name: /^prompt/ })).toHaveText([/code-T-101::1/, /code-T-102::1/]);
  await button(rows, /code-T-102::1/).click();
  await expect(text(page, "Prompt")).toContainText("Fix T-102.");
  await page.getByLabel("Search rows").fill('"approved":true');
  await expect(button(rows, "in prompts and answers 1")).toBeVisible();
});

test("Compare shows both runs' tasks, and how a task's prompts differ", async ({ page, serve }) => {
  await page.goto((await serve(copyProject("task-shapes"))).url(`/compare/letter/${RESUMED_FORK}`));
  const fork = page.getByRole("region", { name: "Run B" });
  await expect(fork).toContainText("8.1k tokens");
  await lines(fork, "body").click();
  await expect(text(page, "Prompt").locator("del, ins")).toHaveText(["folds", "paper cranes"]);
});

test("a running attempt's steps, tokens and end appear as they come", async ({ page, serve }) => {
  const project = copyProject("night-shift");
  const writer = smithersWriter(project);
  const report = printer(writer);
  await page.goto((await serve(project)).url("/runs/killed?view=tasks&task=code-0"));
  await expect(stateOf(lines(page, "code-0"))).toHaveAccessibleName("cut off");
  const revive = "update _smithers_runs set heartbeat_at_ms = ?, runtime_owner_id = ? where run_id = 'killed'";
  writer.db.prepare(revive).run(Date.now() + 120_000, `pid:${process.pid}:test`);
  await expect(stateOf(lines(page, "code-0"))).toHaveAccessibleName("running");
  report("NodeOutput", { text: "Nearly there." });
  report("TokenUsageReported", { inputTokens: 7000, outputTokens: 0 });
  await expect(steps(page)).toContainText("Nearly there.");
  await expect(lines(page, "code-0")).toContainText("7.0k");
  writer.db.exec(`
    update _smithers_attempts set state = 'failed', finished_at_ms = 1798890599000, error_json = '{"message":"Gave up."}'
      where run_id = 'killed' and node_id = 'code-0';
    update _smithers_nodes set state = 'failed' where run_id = 'killed' and node_id = 'code-0'`);
  await expect(stateOf(lines(page, "code-0"))).toHaveAccessibleName("failed");
  await expect(details(page)).toContainText("Gave up.");
  writer.db.close();
});

test("a transcript is read only when asked for, a page at a time", async ({ page, serve }) => {
  const project = copyProject("night-shift");
  const writer = smithersWriter(project);
  const report = printer(writer);
  writer.db.transaction(() => {
    for (let index = 0; index < 700; index++) {
      report("AgentEvent", { event: { type: "action", action: { kind: "note" }, message: `Note ${index}.` } });
    }
  })();
  writer.db.close();
  const reads = [];
  page.on("request", (request) => reads.push(request.url()));
  await page.goto((await serve(project)).url("/runs/killed?view=tasks"));
  await expect(page.getByText("replay matches")).toBeVisible();
  await expect(lines(page, "code-0")).toBeVisible();
  expect(reads.filter((url) => /read\/(steps|exchange)/.test(url))).toEqual([]);
  await lines(page, "code-0").click();
  await expect(steps(page)).toContainText("Note 400.");
  await expect(steps(page)).not.toContainText("Note 699.");
  expect(reads.some((url) => url.includes("read/steps"))).toBe(true);
  await button(page, "Show more steps").click();
  await expect(steps(page)).toContainText("Note 699.");
});

test("an export has the transcripts, with their secrets masked even where they came in pieces", async ({ page }) => {
  const project = copyProject("night-shift");
  const writer = smithersWriter(project);
  const report = printer(writer);
  const action = { id: "x", kind: "tool", title: "Fetch", detail: { input: { apiKey: "hunter2-hunter2", page: 2 } } };
  report("AgentEvent", { event: { type: "action", phase: "completed", action, message: "Sent hunter2-hunter2." } });
  report("NodeOutput", { text: "</script><b>export GITHUB_TOKEN=ghp_AAAAAAAAAA" });
  report("NodeOutput", { text: "BBBBBBBBBBBBBBBB done" });
  writer.db.exec(
    `update _smithers_attempts set meta_json = replace(meta_json, 'Feedback: none', 'Use hunter2-hunter2.')`,
  );
  writer.db.close();
  await openExport(page, project, "killed", "#view=tasks&task=code-0");
  await expect(text(page, "Prompt")).toContainText("Use •••.");
  await expect(steps(page)).toContainText("</script><b>export GITHUB_TOKEN=••• done");
  await page.getByLabel("Search rows").fill("a fix for");
  await expect(page.getByRole("button", { name: /^prompt/ })).toContainText("Plan a fix for T-106.");
  expect(readFileSync(join(project, "export.html"), "utf8")).not.toMatch(
    /hunter2|ghp_AAAA|BBBBBBBBBBBBBBBB done|\/home\/dev/,
  );
});
