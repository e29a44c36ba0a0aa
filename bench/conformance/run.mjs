// Checks the built package against real Smithers. It stops at the first difference and keeps its folder to look at.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { build } from "esbuild";
import { installSmithers } from "../install.mjs";
import { checkCommands } from "./commands.mjs";
import { checkRaces } from "./races.mjs";
import { checkRelease } from "./release.mjs";
import { createStage, ROOT } from "./stage.mjs";

const stage = createStage(installSmithers());
const passed = (what) => console.log(`ok  ${what}`);

/** Loads a check from inside the stage, where its imports of Smithers, XState and Foldback resolve as a user's do. */
async function staged(name) {
  const outfile = join(stage, name);
  const entryPoints = [join(ROOT, "bench/conformance", name)];
  await build({ entryPoints, outfile, bundle: true, format: "esm", platform: "node", packages: "external" });
  return import(pathToFileURL(outfile));
}

console.error(`Working in ${stage}`);
passed((await staged("random-refusals.mjs")).compareRefusals());
passed((await staged("random-folds.mjs")).compareFolds());

const decoding = await staged("random-decoding.mjs");
passed(await decoding.compareOnSqlite(stage, ROOT));
const postgresUrl = process.env.FOLDBACK_CONFORMANCE_POSTGRES_URL;
if (postgresUrl) passed(await decoding.compareOnPostgres(stage, ROOT, postgresUrl));
else console.log("skipped  Postgres: set FOLDBACK_CONFORMANCE_POSTGRES_URL to the admin URL of PostgreSQL 16 or later");

passed(await checkRaces(stage, ROOT));
await checkRelease(stage, passed);
await checkCommands(stage, passed);
rmSync(stage, { recursive: true });
