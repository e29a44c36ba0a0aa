import assert from "node:assert/strict";
import { copyFileSync, mkdirSync, mkdtempSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { installStately } from "../install.mjs";
import { heading, row, time } from "./measure.mjs";
import { REPOSITORY } from "./projects.mjs";
import { APPS } from "./recording-apps.mjs";
import { SIDES } from "./recording-sides.mjs";

const ROUNDS = 2;
const LIBRARY_SIDES = ["recordTo", "recordActor"];
/** Only these are also run with the library's ways in. All their rows fit in what `recordTo` holds for a receiver. */
const LIBRARY_APPS = ["short", "spread"];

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

/** The sides take turns. Gives a function from a side and a figure's name to its least value. */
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
  return (side, figure) => Math.min(...results[side].map((result) => result[figure]));
}

function size(bytes) {
  if (!bytes) return "";
  return bytes >= 1000 ? `${Number((bytes / 1000).toPrecision(2))} kB` : `${Math.round(bytes)} B`;
}

function printAdded(label, name, least, side) {
  const { events } = APPS[name];
  const added = (each) => (least(each, "ms") - least("plain", "ms")) / events;
  const times = [least("plain", "ms") / events, added("stately"), added(side)].map(time);
  const bytes = [least("stately", "bytes"), least(side, "bytes"), least(side, "stored")];
  const share = (added(side) / added("stately")).toFixed(2);
  row(label, ...times, share, ...bytes.map((total) => size(total / events)));
}

/** What recording costs an app, beside Stately's WebSocket inspector. */
export async function recording({ scratch, env }) {
  const setting = { scratch, env, stately: installStately() };
  const measured = {};
  const figures = ["Plain", "Stately adds", "Foldback adds", "Share", "Stately sends", "Foldback writes", "Stored"];

  heading("`foldback record`, for each event", "App", ...figures);
  for (const [name, { title }] of Object.entries(APPS)) {
    measured[name] = await measure(name, setting);
    printAdded(title, name, measured[name], "record");
  }

  heading("The library's ways in, for each event", "App", ...figures);
  for (const side of LIBRARY_SIDES) {
    for (const name of LIBRARY_APPS) printAdded(`\`${side}\`: ${APPS[name].title}`, name, measured[name], side);
  }

  heading("Recording's other costs", "Work", "CPU time");
  const startOf = (side) => time(measured.spread(side, "startMs") - measured.spread("plain", "startMs"));
  row("Added to an app's start by Stately's inspector", startOf("stately"));
  row("By `foldback record`", startOf("record"));
  for (const side of LIBRARY_SIDES) row(`By \`${side}\``, startOf(side));
  for (const name of ["spread", "small"]) {
    const work = `\`foldback record\`'s own process, for ${APPS[name].events.toLocaleString("en-US")} rows`;
    row(work, time(measured[name]("record", "collectorMs")));
  }
}
