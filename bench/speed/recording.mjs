import assert from "node:assert/strict";
import { copyFileSync, mkdirSync, mkdtempSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { installStately } from "../install.mjs";
import { heading, quantile, row, time } from "./measure.mjs";
import { REPOSITORY } from "./projects.mjs";
import { APPS } from "./recording-apps.mjs";
import { SIDES } from "./recording-sides.mjs";

const ROUNDS = 3;
const LIBRARY_SIDES = ["recordTo", "recordActor"];
/** Only these apps are also run with the library's two ways in. */
const LIBRARY_APPS = ["ticks", "spread"];

function newProject(scratch, stately) {
  const folder = mkdtempSync(join(scratch, "recorded-"));
  writeFileSync(join(folder, "package.json"), "{}");
  for (const file of ["recording-apps.mjs", "recording-program.mjs"]) {
    copyFileSync(new URL(file, import.meta.url), join(folder, file));
  }
  mkdirSync(join(folder, "node_modules"));
  symlinkSync(REPOSITORY, join(folder, "node_modules/foldback"));
  symlinkSync(join(REPOSITORY, "node_modules/xstate"), join(folder, "node_modules/xstate"));
  symlinkSync(join(stately, "node_modules/@statelyai"), join(folder, "node_modules/@statelyai"));
  return folder;
}

/** The sides take turns. Gives a function from a side and a figure's name to its median. */
async function measure(name, { scratch, env, stately }) {
  const { events, rows = events } = APPS[name];
  const names = ["plain", "stately", "record", ...(LIBRARY_APPS.includes(name) ? LIBRARY_SIDES : [])];
  const results = Object.fromEntries(names.map((side) => [side, []]));
  for (let round = 0; round < ROUNDS; round++) {
    for (const side of names) {
      const result = await SIDES[side]({ name, rows, env, stately, cwd: newProject(scratch, stately) });
      results[side].push(result);
      assert.deepEqual(result.states, results.plain[0].states, `${name} under ${side}`);
    }
  }
  return (side, figure) =>
    quantile(
      results[side].map((result) => result[figure]),
      0.5,
    );
}

function size(bytes) {
  if (!bytes) return "";
  return bytes >= 1000 ? `${Number((bytes / 1000).toPrecision(2))} kB` : `${Math.round(bytes)} B`;
}

function printAdded(label, name, median, side) {
  const { events } = APPS[name];
  const added = (each) => (median(each, "ms") - median("plain", "ms")) / events;
  const times = [median("plain", "ms") / events, added("stately"), added(side)].map(time);
  const bytes = [median("stately", "bytes"), median(side, "bytes"), median(side, "stored")];
  const share = (added(side) / added("stately")).toFixed(2);
  row(label, ...times, share, ...bytes.map((total) => size(total / events)));
}

/** What recording costs an app, beside Stately's WebSocket inspector. */
export async function recording({ scratch, env }) {
  const setting = { scratch, env, stately: installStately() };
  const medians = {};
  const figures = ["Plain", "Stately adds", "Foldback adds", "Share", "Stately sends", "Foldback writes", "Stored"];

  heading("`foldback record`, for each event", "App", ...figures);
  for (const [name, { title }] of Object.entries(APPS)) {
    medians[name] = await measure(name, setting);
    printAdded(title, name, medians[name], "record");
  }

  heading("The library's ways in, for each event", "App", ...figures);
  for (const side of LIBRARY_SIDES) {
    for (const name of LIBRARY_APPS) printAdded(`\`${side}\`: ${APPS[name].title}`, name, medians[name], side);
  }

  heading("Recording's other costs", "Work", "CPU time");
  const startOf = (side) => time(medians.spread(side, "startMs") - medians.spread("plain", "startMs"));
  row("Added to an app's start by Stately's inspector", startOf("stately"));
  row("By `foldback record`", startOf("record"));
  for (const side of LIBRARY_SIDES) row(`By \`${side}\``, startOf(side));
  for (const name of ["spread", "small"]) {
    const work = `\`foldback record\`'s own process, for ${APPS[name].events.toLocaleString("en-US")} rows`;
    row(work, time(medians[name]("record", "collectorMs")));
  }
}
