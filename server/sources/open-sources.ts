import { basename } from "node:path";
import { isOwnFile } from "./own/format.ts";
import { OwnStore } from "./own/store.ts";
import { storeFileOf } from "./own/store-files.ts";
import { RunSources } from "./run-sources.ts";
import { isPostgresUrl, openPostgresSource } from "./smithers/postgres.ts";
import { openSqliteSource } from "./smithers/sqlite.ts";

export function ownStoreOf(root: string): OwnStore {
  return new OwnStore(storeFileOf(root));
}

/** `db` is the path of a Smithers database or of a store of ours, a Postgres URL, or null where there is none. */
export function openRunSources({ root, db }: { root: string; db: string | null }): RunSources {
  const own = ownStoreOf(root);
  if (db === null || db === own.file) return new RunSources([own]);
  if (isPostgresUrl(db)) return new RunSources([own, openPostgresSource(db, root)]);
  // Asking costs a connection, which the usual name is spared.
  if (basename(db) !== "smithers.db" && isOwnFile(db)) return new RunSources([new OwnStore(db)]);
  return new RunSources([own, openSqliteSource(db, root)]);
}
