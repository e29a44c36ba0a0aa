import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { foldback } from "./support/inspector.ts";
import { expect, expectLit, openExport, test } from "./support/page.ts";
import { BINARY, NODE_ANSWERS, programOf } from "./support/platform-answers.ts";
import { projectOf } from "./support/signalled-project.ts";

const machineFile = (top, context = "{}") => `${top}
  import { createMachine } from "xstate";
  const GO = [{ guard: () => OK, target: "yes" }, { target: "no" }];
  export default createMachine({ id: "m", context: ${context}, initial: "a", states: { a: { on: { GO } }, yes: {}, no: {} } });`;

test("built-in functions answer in the page as under the command line", async ({ page, serve }) => {
  const program = programOf(NODE_ANSWERS);
  const project = projectOf({ "m.ts": machineFile(`${program} const OK = true;`, "answers") });
  writeFileSync(join(project, "data.bin"), BINARY);
  const expected = (await foldback(project, ["state", "m", "--json"])).json.machines.m.context;
  const comparison = `const expected = ${JSON.stringify(expected)};
    const differing = Object.keys(expected).filter((key) => JSON.stringify(answers[key]) !== JSON.stringify(expected[key]));
    if (differing.length > 0) throw new Error(differing.join("; "));`;
  writeFileSync(join(project, "m.ts"), machineFile(`${program} ${comparison} const OK = true;`));
  await page.goto((await serve(project)).url("/runs/m"));
  await expectLit(page, "m", "yes");
});

test("saving a .env file replays the run again", async ({ page, serve }) => {
  const project = projectOf({ "m.ts": machineFile('const OK = process.env.LIMIT === "3";'), ".env": "LIMIT=3" });
  await page.goto((await serve(project)).url("/runs/m"));
  await expectLit(page, "m", "yes");
  writeFileSync(join(project, ".env"), "LIMIT=40");
  await expectLit(page, "m", "no");
  writeFileSync(join(project, ".env.development"), "LIMIT=3");
  await expectLit(page, "m", "yes");
});

test("an uncertain state says so, in the page and in its export", async ({ page, serve }) => {
  const top = 'import { execSync } from "node:child_process"; const unused = Date.now();';
  const project = projectOf({
    "guessed.ts": machineFile(`${top} const OK = execSync("git branch").toString() === "main";`),
    "known.ts": machineFile(`${top} const OK = false; console.log(execSync("git branch"));`),
  });
  const note = page.getByRole("status").filter({ hasText: "Uncertain." });
  const reason = "Uncertain. The state may depend on child_process.execSync(), which a replay can't know.";
  await page.goto((await serve(project)).url("/runs/guessed"));
  await expect(note).toHaveText(reason);
  await expect(page.locator(".run-item").filter({ hasText: "guessed" })).toContainText("no (uncertain)");
  await expect(page.locator(".run-item").filter({ hasText: "known" }).locator(".run-state")).toHaveText(/no$/);

  await openExport(page, project, "guessed");
  await expect(note).toHaveText(reason);
});
