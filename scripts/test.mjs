// Lint, types, unit and command-line tests, then browser tests. It installs what they lack.
import { spawnSync } from "node:child_process";
import { chmodSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import "./install.mjs";
import { browserPath } from "./browser.mjs";

const steps = [
  "npx biome ci --error-on-warnings",
  "npx tsc",
  "node scripts/build.mjs",
  "npx vitest run",
  ...(browserPath ? [] : ["npx playwright install chromium"]),
  "npx playwright test",
];

// Whatever the tests leave in the temporary folder goes with this one.
const scratch = mkdtempSync(join(tmpdir(), "fb-"));
// As open as the real one: run by root, the tests of read-only folders become another user.
chmodSync(scratch, 0o1777);
const env = { ...process.env, TMPDIR: scratch };
const failed = steps.find((step) => {
  console.log(`\n> ${step}`);
  return spawnSync(step, { shell: true, stdio: "inherit", env }).status !== 0;
});
rmSync(scratch, { recursive: true, force: true });
if (!env.FOLDBACK_TEST_POSTGRES_URL)
  console.log("\nThe Postgres tests were skipped: FOLDBACK_TEST_POSTGRES_URL is not set.");
process.exitCode = failed ? 1 : 0;
