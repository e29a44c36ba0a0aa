import { FoldbackError } from "../../../shared/values/error.ts";
import { type OpenDatabase, SqliteFile } from "../sqlite-file.ts";

/** "Fold", in SQLite's `application_id`. */
const APPLICATION_ID = 0x466f6c64;

/**
 * Step n takes a file from format n to n + 1, and an empty file is format 0. A released step never changes: add one,
 * and a fixture of its result.
 */
const UPGRADES = [
  `pragma application_id = ${APPLICATION_ID};
  create table runs (
    key integer primary key autoincrement,
    id text not null unique,
    label text,
    workflow text,
    status text not null,
    origin text not null,
    actor integer not null,
    machine text,
    note text,
    parent_id text,
    parent_seq integer,
    created_at integer not null,
    updated_at integer not null,
    row_count integer not null default 0,
    -- Every change to the run, and those among them that did more than add rows at its end.
    changes integer not null default 0,
    rewrites integer not null default 0
  );
  create table records (
    run integer primary key,
    input text not null,
    -- JSON: what it takes to decode rows that were copied from Smithers.
    decoding text not null
  );
  create table rows (
    run integer not null,
    seq integer not null,
    at integer,
    -- A signal's name, or an output's table. Only an output has a node.
    name text not null,
    correlation_id text,
    node_id text,
    iteration integer,
    hypothetical integer not null,
    -- The payload is the JSON of a Smithers row's cells, and not of the value itself.
    as_cells integer not null,
    payload text not null,
    primary key (run, seq)
  );
  create unique index outputs on rows (run, name, node_id, iteration) where node_id is not null;`,
  // Only a run whose `actor` is 2 uses these, so a file of format 1 can be read without being upgraded.
  `alter table rows add column actor text;
  alter table rows add column sender text;
  alter table rows add column record text;
  create table recordings (
    run integer primary key,
    -- JSON: the recording without its closing notes.
    opening text not null
  );
  -- Apart from the above, which is large, as it changes with every row.
  create table recording_ends (
    run integer primary key,
    closing text not null,
    error text,
    -- Of the rows' payloads and records.
    bytes integer not null
  );`,
];

/** The file's format. Refuses a file that isn't ours, or is from a later release. */
export function formatOf(database: OpenDatabase, file: string): number {
  if (database.pragma("application_id") !== APPLICATION_ID) {
    if (database.pragma("schema_version") === 0) return 0;
    throw new FoldbackError(
      "STORE_NOT_FOLDBACK",
      `${file} is another program's database. Move it, or use another path.`,
    );
  }
  const format = database.pragma("user_version");
  if (format > UPGRADES.length) {
    throw new FoldbackError(
      "STORE_TOO_NEW",
      `${file} was written by a newer Foldback: it has format ${format}, and this release reads up to ` +
        `${UPGRADES.length}. Upgrade Foldback; the file was not changed.`,
    );
  }
  return format;
}

/** To be called in a write transaction. */
export function upgrade(database: OpenDatabase, file: string): void {
  for (let format = formatOf(database, file); format < UPGRADES.length; format++) {
    database.db.exec(`${UPGRADES[format]} pragma user_version = ${format + 1}`);
  }
}

/** False for a file that can't be read, too: opening it as a store then says why. */
export function isOwnFile(path: string): boolean {
  const file = new SqliteFile(path, { readonly: true, timeout: 500 });
  try {
    return file.current()?.pragma("application_id") === APPLICATION_ID;
  } catch {
    return false;
  } finally {
    file.close();
  }
}
