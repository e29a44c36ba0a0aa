// Even reading a WAL database makes files beside it, and closing one may rewrite it. A process can give that up. The
// choice is kept in its environment, so that it holds for every store and in every thread.
import { closeSync, existsSync, openSync, readSync } from "node:fs";
import { pathToFileURL } from "node:url";

const VARIABLE = "FOLDBACK_LEAVES_NO_TRACE";
/** In a database's header, the byte that is 2 where it uses a WAL. */
const WRITE_VERSION_AT = 18;

/** From now on no store is changed, nor any file beside one. Call it before the first is opened. */
export function leaveNoTrace(): void {
  process.env[VARIABLE] = "1";
  // better-sqlite3 reads this as it loads.
  process.env.SQLITE_USE_URI = "1";
}

export function leavesNoTrace(): boolean {
  return process.env[VARIABLE] === "1";
}

function usesWal(path: string): boolean {
  const version = new Uint8Array(1);
  const descriptor = openSync(path, "r");
  try {
    readSync(descriptor, version, 0, 1, WRITE_VERSION_AT);
  } finally {
    closeSync(descriptor);
  }
  return version[0] === 2;
}

/** The name to open a database by. It holds only until the file changes, or its WAL comes or goes. */
export function tracelessUri(path: string): string {
  const isAtRest = !existsSync(`${path}-wal`) && usesWal(path);
  return `${pathToFileURL(path).href}?${isAtRest ? "immutable" : "readonly_shm"}=1`;
}
