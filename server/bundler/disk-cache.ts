import { createHash } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { threadId } from "node:worker_threads";

const FOLDER = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "foldback");
const MOST_FILES = 200;
/** A file that doesn't end with this was cut short, or was written by something else. */
const END = Buffer.from("\0end of a Foldback cache file\0");

function fileOf(key: string): string {
  return join(FOLDER, createHash("sha256").update(key).digest("hex").slice(0, 32));
}

function dropOldestIfFull(): void {
  const files = readdirSync(FOLDER).map((name) => join(FOLDER, name));
  if (files.length <= MOST_FILES) return;
  const oldestFirst = files.map((file) => ({ file, time: statSync(file).mtimeMs })).sort((a, b) => a.time - b.time);
  for (const { file } of oldestFirst.slice(0, MOST_FILES / 2)) rmSync(file, { force: true });
}

// The cache only saves time, so one that can't be read or written is as good as an empty one.

export function readCached(key: string): Buffer | undefined {
  try {
    const file = readFileSync(fileOf(key));
    return file.subarray(-END.length).equals(END) ? file.subarray(0, -END.length) : undefined;
  } catch {
    return undefined;
  }
}

export function writeCached(key: string, content: string | Buffer): void {
  try {
    mkdirSync(FOLDER, { recursive: true, mode: 0o700 });
    const draft = `${fileOf(key)}.${process.pid}.${threadId}`;
    writeFileSync(draft, Buffer.concat([Buffer.from(content), END]), { mode: 0o600 });
    renameSync(draft, fileOf(key));
    dropOldestIfFull();
  } catch {}
}
