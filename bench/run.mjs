// `npm run bench [library] [commands] [mcp] [page] [recording]` prints the tables of docs/performance.md.

import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { installSmithers } from "./install.mjs";
import { agent } from "./speed/agent.mjs";
import { commands } from "./speed/commands.mjs";
import { library } from "./speed/library.mjs";
import { page } from "./speed/page.mjs";
import { copyToPostgres } from "./speed/postgres.mjs";
import { copyDemo, generateChat, generateProject, multiplyDemo } from "./speed/projects.mjs";
import { recording } from "./speed/recording.mjs";

const wanted = (part) => process.argv.length === 2 || process.argv.includes(part);
const scratch = realpathSync(mkdtempSync(join(tmpdir(), "foldback-bench-")));
// Node reads extra certificates as it starts, and nothing here uses them.
const { NODE_EXTRA_CA_CERTS: _, ...inherited } = process.env;
const env = { ...inherited, XDG_CACHE_HOME: join(scratch, "cache"), XDG_CONFIG_HOME: join(scratch, "config") };
const setting = { smithers: installSmithers(), scratch, env };
const pairOf = (id, run) => [
  { id, ...run },
  { id: `${id}-other`, ...run },
];
let postgres;

console.log(`Node ${process.version}, ${cpus().length} cores of ${cpus()[0].model}`);
try {
  if (wanted("library")) await library(setting);
  if (wanted("recording")) await recording(setting);
  if (["commands", "mcp", "page"].some(wanted)) {
    const projects = {
      demo: copyDemo(join(scratch, "release-desk")),
      // Smithers' commands write to the database that they read.
      theirDemo: copyDemo(join(scratch, "release-desk-for-smithers")),
      long: generateProject(join(scratch, "long"), [
        ...pairOf("long", { rows: 100_000 }),
        ...pairOf("wide", { rows: 10_000, wide: true }),
        ...pairOf("heavy", { rows: 2_000, bytes: 100_000 }),
        { id: "huge", rows: 1_000_000 },
      ]),
      real: multiplyDemo(join(scratch, "real"), 3000),
      chat: generateChat(join(scratch, "chat"), 3000),
      many: generateProject(
        join(scratch, "many"),
        Array.from({ length: 10_000 }, (_, n) => ({ id: `run-${n}`, rows: 12 })),
      ),
    };
    const server = process.env.FOLDBACK_TEST_POSTGRES_URL;
    postgres = server && (await copyToPostgres(server, projects.long, "long"));
    if (wanted("commands")) await commands({ ...setting, projects, postgres: postgres?.url });
    if (wanted("mcp")) await agent({ ...setting, projects });
    if (wanted("page")) await page({ ...setting, projects });
  }
} finally {
  await postgres?.drop();
  rmSync(scratch, { recursive: true, force: true });
}
