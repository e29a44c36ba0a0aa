// Even reading a WAL database makes files beside it, and closing one may rewrite it. A process can give that up. The
// choice is kept in its environment, so that it holds for every store and in every thread.

import { existsSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { readBytes } from "./read-bytes.ts";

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

/** The name to open a database by. It holds only until the file changes, or its WAL comes or goes. */
export function tracelessUri(path: string): string {
  const isAtRest = !existsSync(`${path}-wal`) && readBytes(path, WRITE_VERSION_AT, 1)[0] === 2;
  return `${pathToFileURL(path).href}?${isAtRest ? "immutable" : "readonly_shm"}=1`;
}
