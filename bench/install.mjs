import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

/** npm writes its own file last, so an interrupted install doesn't count. */
const isInstalled = (folder, name) =>
  [name, ".package-lock.json"].every((each) => existsSync(join(folder, "node_modules", each)));

function install(folder, what) {
  console.error(`Installing ${what}. This happens once.`);
  const flags = ["--legacy-peer-deps", "--no-package-lock", "--no-audit", "--no-fund", "--loglevel=error"];
  execFileSync("npm", ["install", ...flags], { cwd: folder, stdio: ["ignore", 2, 2] });
}

/** The folder whose node_modules holds real Smithers: `FOLDBACK_SMITHERS_DIR`, else bench/, installed on first use. */
export function installSmithers() {
  const given = process.env.FOLDBACK_SMITHERS_DIR;
  const folder = given ? resolve(given) : fileURLToPath(new URL(".", import.meta.url));
  if (isInstalled(folder, "smithers-orchestrator")) return folder;
  if (given)
    throw new Error(`${folder} has no install of Smithers. Unset FOLDBACK_SMITHERS_DIR to make one in bench/.`);
  install(folder, "Smithers 0.32 and Bun in bench/");
  return folder;
}

/** The folder whose node_modules holds Stately's inspector, installed on first use. */
export function installStately() {
  const folder = fileURLToPath(new URL("stately", import.meta.url));
  if (!isInstalled(folder, "@statelyai/inspect")) install(folder, "Stately's inspector in bench/stately");
  return folder;
}
