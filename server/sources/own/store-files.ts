import { chmodSync, closeSync, existsSync, fsyncSync, mkdirSync, openSync, statSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";

// A store may lie anywhere, but only a folder of this name is ours to ignore in git and to close to other users.
const OWN_FOLDER = ".foldback";
const OWNER_ONLY = 0o700;

export function storeFileOf(root: string): string {
  return join(root, OWN_FOLDER, "foldback.db");
}

/** A new file or folder only survives a power cut once the folder that holds it is synced. */
function syncFolder(folder: string): void {
  // Windows can't sync a folder.
  if (process.platform === "win32") return;
  const descriptor = openSync(folder, "r");
  try {
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

function makeFolder(folder: string): void {
  const parent = dirname(folder);
  if (existsSync(folder) || parent === folder) return;
  makeFolder(parent);
  mkdirSync(folder, { recursive: true, mode: basename(folder) === OWN_FOLDER ? OWNER_ONLY : undefined });
  syncFolder(parent);
}

/** Makes an empty file that only its owner can read. SQLite gives its other files the same rights, and syncs the folder. */
export function createStoreFile(path: string): void {
  const folder = dirname(path);
  makeFolder(folder);
  const ignore = join(folder, ".gitignore");
  if (basename(folder) === OWN_FOLDER && !existsSync(ignore)) writeFileSync(ignore, "*\n");
  writeFileSync(path, "", { flag: "a", mode: 0o600 });
}

/** Takes from other users all rights to a store in `.foldback`, and to that folder. */
export function makePrivate(path: string): void {
  const folder = dirname(path);
  if (basename(folder) !== OWN_FOLDER) return;
  for (const each of [folder, path, `${path}-wal`, `${path}-shm`]) {
    try {
      chmodSync(each, statSync(each).mode & OWNER_ONLY);
    } catch {
      // It is absent, or another user's, or on a file system that has no such rights.
    }
  }
}
