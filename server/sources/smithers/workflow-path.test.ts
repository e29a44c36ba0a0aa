import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { scratchFolder } from "../../../e2e/support/projects.ts";
import { projectPath } from "./workflow-path.ts";

test.each([
  ["moved", "/old/app/flows/a.tsx", "/old/app", ["flows/a.tsx", "app/flows/a.tsx"], "flows/a.tsx"],
  ["no root", "/old/app/flows/a.tsx", null, ["flows/a.tsx", "a.tsx"], "flows/a.tsx"],
  ["an unrelated root", "/old/app/flows/a.tsx", "/tmp/work", ["flows/a.tsx"], "flows/a.tsx"],
  ["Windows", "C:\\dev\\app\\.smithers\\a.tsx", "C:\\dev\\app", [".smithers/a.tsx"], ".smithers/a.tsx"],
  ["run from a subfolder", "/old/app/flows/a.tsx", "/old/app/flows", ["flows/a.tsx"], "flows/a.tsx"],
  ["run from above", "/mono/app/.smithers/a.tsx", "/mono", [".smithers/a.tsx"], ".smithers/a.tsx"],
  ["in place", "ROOT/flows/a.tsx", "ROOT/flows", ["flows/a.tsx", "a.tsx"], "flows/a.tsx"],
  ["deleted, with a namesake", "/old/.smithers/a.tsx", null, ["a.tsx"], ".smithers/a.tsx"],
  ["deleted", "/old/flows/a.tsx", "/old", [], "flows/a.tsx"],
  ["pointing outside", "/old/../../etc/a.tsx", "/old", [], "etc/a.tsx"],
])("%s", (_, recorded, recordedRoot, files, expected) => {
  const root = scratchFolder();
  for (const file of files) {
    mkdirSync(dirname(join(root, file)), { recursive: true });
    writeFileSync(join(root, file), "");
  }
  expect(projectPath(recorded.replace("ROOT", root), recordedRoot?.replace("ROOT", root) ?? null, root)).toBe(expected);
});
