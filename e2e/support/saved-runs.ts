import { cpSync } from "node:fs";
import { basename, join } from "node:path";
import { exportJsonl } from "../../server/project/export.ts";
import { findProject } from "../../server/project/find.ts";
import { startWorker } from "../../server/project/start-worker.ts";
import { revive } from "../../shared/values/kept.ts";
import { applyPatch } from "../../shared/values/patch.ts";
import { scratchFolder, writeFiles } from "./projects.ts";

/** Exports each run into the project's `tests` folder, and gives the files' paths. */
export async function saveRuns(root, ids, options = {}) {
  const files = {};
  for (const id of ids) {
    const worker = startWorker(findProject(root, options));
    const { lines } = await exportJsonl(root, worker.queries, id).finally(() => worker.stop());
    files[`tests/${id.replace(/\W/g, "-")}.jsonl`] = `${[...lines].join("\n")}\n`;
  }
  writeFiles(root, files);
  return Object.keys(files);
}

/** The project as git would have it elsewhere: without its stores. */
export function cloneOf(root) {
  const clone = join(scratchFolder(), "clone");
  cpSync(root, clone, { recursive: true, filter: (path) => !/^(smithers\.db|\.foldback)/.test(basename(path)) });
  return clone;
}

/** A machine's state by seq, read from a file as docs/jsonl.md says. */
export function statesIn(text, machine) {
  const states = new Map();
  let state = {};
  for (const { seq = -1, states: changes } of text
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line))) {
    const { patch = [], ...change } = changes?.[machine] ?? {};
    state = { ...state, ...change };
    state.context = applyPatch(state.context, patch);
    states.set(seq, { ...state, context: revive(state.context) });
  }
  return states;
}
