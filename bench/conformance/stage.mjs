import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, realpathSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));

/**
 * A temporary folder in which real Smithers and the built package are both installed. The package gets its own copies
 * of its dependencies, React among them, as it does in a project whose versions differ from ours.
 */
export function createStage(smithers) {
  if (!existsSync(join(ROOT, "dist/smithers.js"))) throw new Error("There is no dist/. Run `npm run build` first.");
  const stage = realpathSync(mkdtempSync(join(tmpdir(), "foldback-conformance-")));
  const modules = join(stage, "node_modules");
  mkdirSync(modules);
  for (const name of readdirSync(join(smithers, "node_modules"))) {
    symlinkSync(join(smithers, "node_modules", name), join(modules, name));
  }
  const foldback = join(modules, "foldback");
  for (const part of ["package.json", "dist"]) cpSync(join(ROOT, part), join(foldback, part), { recursive: true });
  symlinkSync(join(ROOT, "node_modules"), join(foldback, "node_modules"));
  return stage;
}
