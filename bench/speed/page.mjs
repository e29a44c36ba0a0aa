import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { chromium } from "@playwright/test";
import Database from "better-sqlite3";
import { browserPath } from "../../scripts/browser.mjs";
import { heading, median, quantile, row, time } from "./measure.mjs";
import { pageFeatures } from "./page-features.mjs";
import { largeMachine, writerOf } from "./projects.mjs";
import { rowsOf } from "./rows.mjs";
import { timeSteps } from "./steps.mjs";
import { atRow, visitorOf } from "./visit.mjs";

const ACTIVE = "[data-active]";
const ONE_ROW = ".row-line:only-child";
const megabytes = (bytes) => (bytes === 0 ? "unknown" : `${Math.round(bytes / 1e6)} MB`);
const memoryText = ({ tab, server }) => `${megabytes(tab)} in the tab, ${megabytes(server)} in the server`;

/** The inspector in headless Chromium. Each measurement has a new server and an empty browser cache. */
export async function page({ scratch, env, projects }) {
  const browser = await chromium.launch({ executablePath: browserPath });
  const visit = visitorOf(browser, env);
  const { demo, long, many } = projects;
  heading("The page", "Work", "Time");

  const openings = [];
  for (let round = 0; round < 5; round++) {
    openings.push(await visit(demo, "/runs/launch", async ({ until, bytes }) => [await until(ACTIVE), await bytes()]));
  }
  const [opened, loaded] = [0, 1].map((part) =>
    quantile(
      openings.map((each) => each[part]),
      0.5,
    ),
  );
  row("Open the demo, to a drawn chart", `${time(opened)}, ${(loaded / 1e6).toFixed(1)} MB`);
  await visit(demo, "/machines?file=.smithers/workflows/release.tsx", async ({ tab, until, text, restart }) => {
    await until("[data-state-id]");
    const file = join(demo, ".smithers/workflows/release.tsx");
    const source = readFileSync(file, "utf8");
    await restart();
    writeFileSync(file, source.replaceAll("shelved", "dropped"));
    row("Save a workflow, to its new chart", time(await until('[data-state-id="release.dropped"]')));
    writeFileSync(file, source);
    await restart();
    await tab.getByRole("button", { name: "Coverage" }).click();
    row("Coverage of the demo", time(await text("18 runs")));
  });

  await visit(long, "/runs/long", async ({ tab, until, text, restart }) => {
    row("Open 100,000 rows: something to see", time(await until("[aria-label=Timeline]")));
    row("Open 100,000 rows: all of it", time(await until(atRow(99_999))));
    row("A step at 100,000 rows", await timeSteps(tab, 200));
    await restart();
    await tab.getByLabel("Search rows and payloads").fill("note 99001");
    row("Search 100,000 rows", time(await until(ONE_ROW)));
    await tab.getByLabel("Search rows and payloads").fill("");
    await tab.getByLabel("Jump to where").fill("seq === 99000 && context.revisions > 1");
    await restart();
    await tab.keyboard.press("Enter");
    row("Jump to where an expression first holds, at row 99,000", time(await until(atRow(99_000))));
    await tab.getByRole("button", { name: "Last row" }).click();
    const db = new Database(join(long, "smithers.db"));
    const added = [...rowsOf(0, 100_009)].slice(100_000);
    const arrival = (_, round) => {
      writerOf(db)("long", [added[round]]);
      return until(atRow(100_000 + round));
    };
    row("A new row of 100,000, from commit to the page", time(await median(9, arrival, () => tab.waitForTimeout(777))));
    db.close();
    await tab.getByRole("button", { name: "Drop it" }).click();
    await restart();
    await tab.getByRole("button", { name: "Create what-if" }).click();
    await text("Hypothetical.");
    row("A what-if of 100,000 rows, saved and folded", time(await until(atRow(100_007))));
  });
  await visit(long, "/runs/wide", async ({ tab, until }) => {
    await until(atRow(9_999));
    row("A step with 500 keys of context", await timeSteps(tab, 100));
  });
  await visit(long, "/compare/long/long-other", async ({ text }) =>
    row("Compare two runs of 100,000 rows", time(await text("Rows differ"))),
  );
  // Without kept summaries, the list has the most to do beside it.
  rmSync(env.XDG_CACHE_HOME, { recursive: true, force: true });
  await visit(long, "/runs/huge", async ({ tab, until, restart, watchMemory }) => {
    const [opening, whole] = [await watchMemory(), await watchMemory()];
    row("Open 1,000,000 rows", time(await until(atRow(999_999))));
    row("Memory while it opens, at most", memoryText(opening()));
    row("A step at 1,000,000 rows", await timeSteps(tab, 100));
    for (const key of ["Home", "ArrowRight", "End"]) await tab.keyboard.press(key, { delay: 300 });
    await restart();
    await tab.getByLabel("Search rows and payloads").fill("note 990011");
    row("Search 1,000,000 rows", time(await until(ONE_ROW)));
    row("Memory after that, at most", memoryText(whole()));
  });
  writeFileSync(join(long, "large.json"), largeMachine(2000));
  await visit(long, "/machines?file=large.json", async ({ until }) =>
    row("Open a machine of 2,000 states", time(await until("[data-state-id]"))),
  );
  await visit(many, "/", async ({ until }) => {
    row("10,000 runs: the first screen", time(await until(".run-item")));
    row("10,000 runs: its states", time(await until('.run-item[title*="health."]')));
  });
  const coverage = (name) =>
    visit(many, "/machines?file=.smithers/workflows/narrow.tsx&mode=coverage", async ({ text, restart }) => {
      row(name, time(await text("10,000 runs")));
      // The last summaries are still on their way to the server.
      await restart();
    });
  rmSync(env.XDG_CACHE_HOME, { recursive: true, force: true });
  await coverage("Open the coverage of 10,000 runs, cold");
  await coverage("Open the coverage of 10,000 runs, with kept summaries");
  await visit(many, "/machines?file=.smithers/workflows/narrow.tsx", async ({ tab, until, text, restart }) => {
    await until("[data-state-id]");
    await restart();
    await tab.getByRole("button", { name: "Coverage" }).click();
    row("The same, from a click in the open page", time(await text("10,000 runs")));
  });
  await pageFeatures(visit, { scratch, env });
  await browser.close();
}
