import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { openStore } from "../../server/library/store.ts";
import { program } from "../../server/sources/testing/program.ts";
import { closing } from "../../server/sources/testing/projects.ts";

test("each start of the program carries on from the rows", () => {
  const file = program('import "./examples/turnstile/turnstile.mjs"');
  const cwd = dirname(file);
  writeFileSync(join(cwd, "package.json"), "{}");
  const run = (...words) => JSON.parse(execFileSync(process.execPath, [file, ...words], { cwd, encoding: "utf8" }));
  const locked = { value: { inService: "locked" }, context: { fare: 50, credit: 0, passengers: 1 } };

  expect(run("push", "coin", "coin")).toEqual({
    value: { inService: "unlocked" },
    context: { fare: 50, credit: 50, passengers: 0 },
  });
  expect(run("push")).toEqual(locked);
  expect(run("jam", "fail").value).toBe("outOfService");
  expect(run("pass")).toEqual(locked);
  expect(run("undo").value).toBe("outOfService");
  expect(closing(openStore(join(cwd, ".foldback/foldback.db"))).listRuns()).toMatchObject([
    { id: "north-gate", workflow: "machine.mjs", rows: 6 },
  ]);
});
