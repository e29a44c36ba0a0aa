import { spawnSync } from "node:child_process";
import { copyFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { REPOSITORY, scratchFolder, writeFiles } from "./support/projects.ts";

const LAYERS = {
  shared: [
    "values",
    "runs",
    "machine",
    "fold",
    "lint",
    "sandbox",
    "replay",
    "analysis",
    "runtimes",
    "queries",
    "library",
  ],
  server: ["sources", "bundler", "project", "recording", "http", "mcp", "cli", "library"],
  web: ["state", "controls", "panes", "screens", "app"],
};
const FOLDERS = Object.entries(LAYERS).flatMap(([top, names]) => names.map((name, rank) => ({ top, name, rank })));

test("every folder has its layer", () => {
  for (const [top, names] of Object.entries(LAYERS)) {
    const folders = readdirSync(join(REPOSITORY, top), { withFileTypes: true }).filter((entry) => entry.isDirectory());
    expect(folders.map(({ name }) => name).sort()).toEqual(names.toSorted());
  }
});

test("Biome refuses exactly the imports that go against the layers", () => {
  const files = {};
  const forbidden = [];
  for (const from of FOLDERS) {
    for (const to of FOLDERS.filter((folder) => folder !== from)) {
      const file = `${from.top}/${from.name}/uses-${to.top}-${to.name}.ts`;
      const isSibling = from.top === to.top;
      files[file] =
        `import { a } from "${isSibling ? ".." : `../../${to.top}`}/${to.name}/a.ts";\n\nexport const b = a;\n`;
      if (isSibling ? to.rank > from.rank : to.top !== "shared") forbidden.push(file);
    }
  }
  const folder = writeFiles(scratchFolder(), files);
  copyFileSync(join(REPOSITORY, "biome.json"), join(folder, "biome.json"));
  const options = ["--vcs-enabled=false", "--reporter=github", "--max-diagnostics=none"];
  const biome = join(REPOSITORY, "node_modules/@biomejs/biome/bin/biome");
  const { stdout } = spawnSync(process.execPath, [biome, "lint", ...options], { cwd: folder, encoding: "utf8" });
  const refused = Array.from(
    stdout.matchAll(/noRestrictedImports,file=[^,]*?((?:shared|server|web)\/[^,]+)/g),
    ([, file]) => file,
  );
  expect(refused.sort()).toEqual(forbidden.sort());
});
