import { join } from "node:path";
import { openStore } from "../../server/library/store.ts";
import { scratchProject, writeFiles } from "./projects.ts";

/** A project in which each `.ts` or `.tsx` file at the top has a run, named after it, of two `GO` signals. */
export function projectOf(files, folder = scratchProject({})) {
  writeFiles(folder, files);
  const store = openStore(join(folder, ".foldback", "foldback.db"));
  for (const workflow of Object.keys(files).filter((name) => /^[^/]+\.tsx?$/.test(name))) {
    const run = store.createRun({ id: workflow.replace(/\.tsx?$/, ""), workflow });
    for (const n of [0, 1]) run.signal("GO", { n });
  }
  store.close();
  return folder;
}
