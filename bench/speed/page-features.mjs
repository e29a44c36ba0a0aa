// The page's features, each on a small input and a large one. A scene is one visit, and gives its figures by their titles.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import { heading, row, time } from "./measure.mjs";
import { generateProject, writerOf } from "./projects.mjs";
import { recordDispatcher } from "./recorded-runs.mjs";
import { proseOf, timeOf } from "./rows.mjs";
import { settle, timeSteps } from "./steps.mjs";
import { generateTaskRun } from "./task-run.mjs";
import { atRow } from "./visit.mjs";

const STEPS = 60;

/** Runs `one` and `two` have one row each, whose texts differ in a word of every 200. */
function generateTexts(folder, bytes) {
  const ids = ["one", "two"];
  generateProject(
    folder,
    ids.map((id) => ({ id, rows: 0 })),
  );
  const db = new Database(join(folder, "smithers.db"));
  for (const id of ids) {
    const text = proseOf(bytes).replace(/((?:\S+\s){199})\S+/g, `$1${id}`);
    writerOf(db)(id, [{ seq: 0, signalName: "report", payload: { text }, receivedAtMs: timeOf(0) }]);
  }
  db.close();
  return folder;
}

function tasksScene(visit, { folder, rows }) {
  return visit(folder, "/runs/judged", async ({ tab, until, text, painted, restart }) => {
    const figures = {};
    figures["Open a run of tasks"] = time(await until(atRow(rows - 1)));
    figures["The same, to the end of its check"] = time(await text("replay matches"));
    await restart();
    await tab.keyboard.press("v");
    figures["Open the Tasks view"] = time(await painted(".task-line .task-bar"));
    await restart();
    await tab.locator(".task-body [role=treeitem][tabindex='0'] .task-name").click();
    figures["Open a task's transcript"] = time(await painted("[aria-label=Steps] li"));
    await tab.keyboard.press("Escape");
    figures["A step with the Tasks view open"] = await timeSteps(tab, STEPS);
    await tab.keyboard.press("v");
    figures["A step between frames"] = await timeSteps(tab, STEPS, ",");
    await tab.getByText("Export", { exact: true }).click();
    await restart();
    await tab.getByRole("button", { name: "Save as a test" }).click();
    figures["Save as a test"] = time(await until("dialog .command"));
    return figures;
  });
}

function recordingScene(visit, { folder, run, lastSeq, workers }) {
  const actors = `${(workers + 1).toLocaleString("en-US")} actors`;
  return visit(folder, `/runs/${run}?view=sequence`, async ({ tab, text, painted }) => ({
    [`Open a recording of ${actors}`]: time(await painted(atRow(lastSeq))),
    [`The same, to the end of its check, with ${actors}`]: time(await text("code agrees")),
    [`A step in its sequence diagram, with ${actors}`]: await timeSteps(tab, STEPS),
  }));
}

function valueScene(visit, folder) {
  return visit(folder, "/runs/one", async ({ tab, until, painted, restart }) => {
    const opener = "[aria-label='Open payload.text wide']";
    await until(opener);
    await restart();
    await tab.locator(opener).press("Enter");
    return { "Open a text wide": time(await painted("[aria-label='The whole value']")) };
  });
}

function wordsScene(visit, folder) {
  return visit(folder, "/compare/one/two", async ({ tab, painted, restart }) => {
    const opener = "[aria-label='Open text wide']";
    const opened = time(await painted(opener));
    await restart();
    await tab.locator(opener).press("Enter");
    const widened = time(await painted("[aria-label='The whole value'] ins"));
    return { "Open Compare on two texts": opened, "Open their word diff wide": widened };
  });
}

function saveScene(visit, folder) {
  return visit(folder, "/runs/run-0", async ({ tab, until, restart }) => {
    const file = join(folder, ".smithers/machine.mjs");
    const source = readFileSync(file, "utf8");
    await until("[data-active]");
    await settle(tab);
    await restart();
    writeFileSync(file, source.replace("event.score >= 3", "event.score >= 4"));
    const first = time(await until(".edit-notice a"));
    const all = time(await until(".edit-notice [aria-busy=false]"));
    writeFileSync(file, source);
    return { "A save, to the first run that it changes": first, "A save, to all the runs that it changes": all };
  });
}

const SMALL = { rows: 600, steps: 20, jobs: 200, bytes: 5000, runs: 20 };
const LARGE = { rows: 100_000, steps: 5000, jobs: 33_334, bytes: 5_000_000, runs: 1000 };

function scenesOf(visit, folder, env, { rows, steps, jobs, bytes, runs }) {
  const recording = (workers) => ({ workers, ...recordDispatcher(`${folder}-${workers}`, env, { workers, jobs }) });
  const texts = generateTexts(`${folder}-texts`, bytes);
  const shortRuns = Array.from({ length: runs }, (_, n) => ({ id: `run-${n}`, rows: 50 }));
  return [
    () => tasksScene(visit, { folder: generateTaskRun(`${folder}-tasks`, { rows, steps }), rows }),
    () => recordingScene(visit, recording(4)),
    () => recordingScene(visit, recording(999)),
    () => valueScene(visit, texts),
    () => wordsScene(visit, texts),
    () => saveScene(visit, generateProject(`${folder}-runs`, shortRuns)),
  ];
}

export async function pageFeatures(visit, { scratch, env }) {
  heading("The page's features", "Work", "Small", "Large");
  const smallScenes = scenesOf(visit, join(scratch, "small"), env, SMALL);
  const largeScenes = scenesOf(visit, join(scratch, "large"), env, LARGE);
  for (const [index, scene] of smallScenes.entries()) {
    const small = await scene();
    const large = await largeScenes[index]();
    for (const title of Object.keys(small)) row(title, small[title], large[title]);
  }
}
