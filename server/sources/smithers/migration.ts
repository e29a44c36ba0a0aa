// `smithers migrate` copies every cell, so a database can hold runs that were made on the other backend.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { BackendName } from "./connection.ts";
import type { DatabaseReader } from "./reader.ts";
import { objectOf, parseOrNull, textOf } from "./recorded-json.ts";

/** The note that `smithers migrate` leaves in the project. PGlite counts as Postgres. */
interface MigrationReceipt {
  from: BackendName;
  to: BackendName;
  at: number;
}

/** How many triggers the step that sets up snapshots notes that it made, on each backend. */
const SNAPSHOT_TRIGGERS: Record<number, BackendName> = { 5: "sqlite", 2: "postgres" };

function backendNameOf(end: unknown): BackendName {
  return objectOf(end).backend === "sqlite" ? "sqlite" : "postgres";
}

export function readReceipt(root: string): MigrationReceipt | undefined {
  const file = join(root, ".smithers", "migrated.json");
  if (!existsSync(file)) return undefined;
  const { source, target, migratedAt } = objectOf(parseOrNull(readFileSync(file, "utf8")));
  const at = Date.parse(textOf(migratedAt) ?? "");
  return Number.isNaN(at) ? undefined : { from: backendNameOf(source), to: backendNameOf(target), at };
}

/** The backend that the database was first made on. A migration copies Smithers' log of its schema steps too. */
async function readFirstBackend(reader: DatabaseReader): Promise<BackendName | undefined> {
  const [step] = await reader.optional<[string | null]>(
    "select details_json from _smithers_schema_migrations where id = '0025_snapshot_contents'",
  );
  const { triggers } = objectOf(parseOrNull(step?.[0] ?? null));
  return SNAPSHOT_TRIGGERS[Number(triggers)];
}

/** The backend that Smithers used at that time. It is unknown where a migrated database has lost its receipt. */
export async function backendAt(reader: DatabaseReader, time: number): Promise<BackendName | "unknown"> {
  const { backend, root } = reader;
  if (backend === "postgres" && (await readFirstBackend(reader)) !== "sqlite") return backend;
  const receipt = readReceipt(root);
  if (receipt?.to === backend && receipt.from !== backend) return time < receipt.at ? receipt.from : backend;
  return backend === "sqlite" ? backend : "unknown";
}
