import {
  createWriteStream,
  existsSync,
  lstatSync,
  readlinkSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
} from "node:fs";
import { dirname, resolve } from "node:path";
import { pipeline } from "node:stream/promises";
import { messageOf } from "../../shared/values/error.ts";
import { readBytes } from "../sources/read-bytes.ts";

const SQLITE_HEADER = "SQLite format 3";

/** A SQLite file, or one of those that SQLite keeps beside it. */
function belongsToDatabase(path: string): boolean {
  const database = path.replace(/-(wal|shm|journal)$/, "");
  const isFile = statSync(database, { throwIfNoEntry: false })?.isFile() === true;
  return isFile && readBytes(database, 0, SQLITE_HEADER.length).toString() === SQLITE_HEADER;
}

/** The file appears whole or not at all. One that is replaced keeps its permissions, and a link to it stays a link. */
export async function writeWhole(named: string, content: Iterable<string | Buffer>): Promise<void> {
  const replaced = statSync(named, { throwIfNoEntry: false });
  if (replaced && !replaced.isFile()) throw new Error("it is not a regular file");
  if (!replaced && lstatSync(named, { throwIfNoEntry: false })?.isSymbolicLink()) {
    return writeWhole(resolve(realpathSync(dirname(named)), readlinkSync(named)), content);
  }
  const path = replaced ? realpathSync(named) : named;
  if (belongsToDatabase(path)) throw new Error("it is a database");

  const draft = `${path}.${process.pid}.tmp`;
  try {
    await pipeline(content, createWriteStream(draft, { mode: replaced?.mode }));
    renameSync(draft, path);
  } catch (error) {
    if (existsSync(draft)) rmSync(draft);
    throw new Error(messageOf(error).replaceAll(draft, named));
  }
}
