import { expect, test } from "vitest";
import { foldback } from "./support/inspector.ts";
import { copyProject, expectedOf } from "./support/projects.ts";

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

test("check finds no difference", async () => {
  const { json } = await foldback(project, ["check", "--json"]);
  expect(json.runs.map(({ verdict }) => verdict)).toEqual(Object.keys(logged).map(() => "matches"));
});
