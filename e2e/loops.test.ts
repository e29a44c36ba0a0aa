import { join } from "node:path";
import Database from "better-sqlite3";
import { expect, test } from "vitest";
import { foldback } from "./support/inspector.ts";
import { copyProject, editFile, expectedOf } from "./support/projects.ts";

// For each run and each number of rows: the machine's context in each render that real Smithers made with those rows.
const logged = expectedOf("rounds");
const project = copyProject("rounds");

test.each(Object.keys(logged))("each loop of %s has the round that Smithers gave it", async (run) => {
  const renders = logged[run];
  const { json } = await foldback(project, ["trace", run, "--json"]);
  const expected = [...renders.slice(0, -1).map(([first]) => first), renders.at(-1).at(-1)];
  expect(json.machines.counter.map(({ context }) => context)).toEqual(expected);
});

test("frames with the same rows have their own rounds", async () => {
  const contexts = [];
  for (const frame of ["2", "3"]) {
    const { json } = await foldback(project, ["state", "in-a-row", "--frame", frame, "--json"]);
    contexts.push(json.machines.counter.context);
  }
  expect(contexts).toEqual(logged["in-a-row"][1]);
});

test("a nested loop's earlier rounds are those that Smithers stored", async () => {
  const edited = copyProject("rounds");
  editFile(edited, ".smithers/workflows/rounds.tsx", "ctx.iteration, loops,", "ctx.iteration, loops: { ...given },");
  const database = new Database(join(edited, "smithers.db"), { readonly: true });
  const stored = database
    .prepare("select ralph_id, iteration from _smithers_ralph where run_id = 'nested'")
    .raw()
    .all();
  database.close();
  const { json } = await foldback(edited, ["state", "nested", "--json"]);
  expect(json.machines.counter.context.loops).toEqual({ ...Object.fromEntries(stored), inner: 2 });
});

test("check finds no difference", async () => {
  const { json } = await foldback(project, ["check", "--json"]);
  expect(json.runs.map(({ verdict }) => verdict)).toEqual(Object.keys(logged).map(() => "matches"));
});
