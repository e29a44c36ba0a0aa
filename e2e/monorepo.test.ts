import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { openStore } from "../server/library/store.ts";
import { fileAnswer } from "../server/project/sandbox-answers.ts";
import { foldback } from "./support/inspector.ts";
import { scratchFolder, writeFiles } from "./support/projects.ts";

const SECRET = "hunter2secret";
const RULES = `import limits from "./limits.json";
export const states = { a: { on: { GO: limits.next } }, b: {} };`;

const machineFile = (top) => `${top}
import { createMachine } from "xstate";
export default createMachine({ id: "m", initial: "a", states });`;

/** Gives the folder of a package that has a run, and a sibling. */
function appIn(files) {
  const repository = writeFiles(join(scratchFolder(), "repository"), {
    "packages/app/package.json": "{}",
    "packages/app/m.ts": machineFile('import { states } from "../rules/index.ts";'),
    "packages/rules/index.ts": RULES,
    "packages/rules/limits.json": '{ "next": "b" }',
    ...files,
  });
  const app = join(repository, "packages/app");
  const store = openStore(join(app, ".foldback/foldback.db"));
  store.createRun({ id: "r", workflow: "m.ts" }).signal("GO");
  store.close();
  return app;
}

const lint = (app, env) => foldback(app, ["lint", "m.ts", "--durable", "--json"], env);

describe.concurrent("a machine that imports a sibling package", () => {
  test.each([
    ["a git repository", { ".git/HEAD": "" }],
    ["an npm workspace", { "package.json": '{ "workspaces": ["packages/*"] }' }],
    ["a pnpm workspace", { "pnpm-workspace.yaml": "" }],
    ["a package", { "package.json": "{}" }],
  ])("opens in %s", async (_, files) => {
    const { json } = await foldback(appIn(files), ["state", "r", "--json"]);
    expect(json).toMatchObject({ machines: { m: { value: "b" } } });
  });

  test("follows the sibling's edits, and shows its lines", async () => {
    const app = appIn({ ".git/HEAD": "" });
    expect((await lint(app)).code).toBe(0);
    writeFiles(app, { "../rules/index.ts": RULES.replace("b: {}", 'b: { after: { 5: "a" } }') });
    const finding = (await lint(app)).json.findings.find(({ code }) => code === "XSTATE_AFTER_UNSUPPORTED");
    expect(finding).toMatchObject({ file: "../rules/index.ts", line: 2 });
  });

  test("gets nothing hidden, installed or outside, and nothing that it doesn't import", async () => {
    const paths = [
      "../rules/.env",
      "../rules/.npmrc",
      "../../.git/HEAD",
      "../../.aws/keys.json",
      "../../node_modules/a/b.txt",
      "../../../outside.txt",
    ];
    const app = appIn(Object.fromEntries(paths.map((path) => [join("packages/app", path), SECRET])));
    symlinkSync(join(app, "../../../outside.txt"), join(app, "../rules/link.txt"));
    const importers = [...paths, "../rules/link.txt"].map((path, n) => [
      `m${n}.ts`,
      machineFile(`import states from "${path}" with { type: "text" };`),
    ]);
    writeFiles(app, Object.fromEntries(importers));
    const { stdout, stderr } = await foldback(app, ["lint", ...importers.map(([name]) => name)]);
    for (const [name] of importers)
      expect(stderr).toMatch(new RegExp(`${name}:1: .* is outside the project or private`));
    expect(stdout + stderr).not.toContain(SECRET);
    expect(fileAnswer(app, "../rules/index.ts", true)).toEqual({ kind: "refused" });
  });

  test("is refused where only the home folder, or another repository, holds both", async () => {
    const inHome = appIn({ ".git/HEAD": "", "package.json": "{}" });
    expect((await lint(inHome, { HOME: join(inHome, "../..") })).stderr).toContain("outside the project");
    const ownRepository = appIn({ "package.json": "{}", "packages/app/.git/HEAD": "" });
    expect((await lint(ownRepository)).stderr).toContain("outside the project");
  });
});
