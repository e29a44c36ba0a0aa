import { statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { OwnStore } from "../server/sources/own/store.ts";
import { foldback } from "./support/inspector.ts";
import { copyProject } from "./support/projects.ts";

async function projectWith(ids) {
  const project = copyProject("release-desk");
  const file = join(project, ".foldback/foldback.db");
  const store = new OwnStore(file);
  for (const id of ids) {
    store.createRun({ id, workflow: null, origin: "run", input: { json: JSON.stringify("x".repeat(500_000)) } });
  }
  await store.close();
  const left = () => store.runs().map(({ id }) => id);
  return { project, file, store, left };
}

test("named runs are deleted all or none, and their space is given back", async () => {
  const { project, file, store, left } = await projectWith(["one", "two", "three"]);
  const before = statSync(file).size;
  for (const [other, reason] of [
    ["launch", "launch is a run of Smithers"],
    ["tow", '"tow" names no single run'],
  ]) {
    const { code, stderr } = await foldback(project, ["delete", "one", other, "--yes"]);
    expect([code, stderr]).toEqual([2, expect.stringContaining(reason)]);
  }
  expect(() => store.remove(["one", "four"])).toThrow(/no run "four"/);
  expect(left()).toHaveLength(3);

  expect((await foldback(project, ["delete", "one", "three", "--json"])).json).toEqual({ deleted: ["one", "three"] });
  expect(left()).toEqual(["two"]);
  expect(statSync(file).size).toBeLessThan(before / 2);
  await store.close();
});

test("a filter only lists its runs until it is given --yes, and never takes one of Smithers", async () => {
  const { project, store, left } = await projectWith(["launch-a", "launch-b", "other"]);
  expect((await foldback(project, ["delete", "--yes"])).code).toBe(2);
  const asked = await foldback(project, ["delete", "laun"]);
  expect(asked.code).toBe(1);
  expect(asked.stdout).toMatch(/launch-b.*\nlaunch-a/);
  expect(asked.stderr).toMatch(/of Smithers.*\n.*--yes to delete these 2 runs/);
  expect(left()).toHaveLength(3);

  expect((await foldback(project, ["delete", "laun", "--yes"])).stdout).toContain("Deleted 2 runs");
  expect(left()).toEqual(["other"]);
  await store.close();
});
