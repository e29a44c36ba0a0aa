import { chmodSync, readdirSync } from "node:fs";
import { join } from "node:path";

const NOBODY = 65534;

/** Runs `work` as someone who may read `folder` and all in it, and write none of it. */
export async function whileReadOnly<T>(folder: string, work: () => Promise<T>): Promise<T> {
  const paths = [folder, ...readdirSync(folder, { recursive: true }).map((name) => join(folder, String(name)))];
  const root = process.geteuid?.() === 0;
  for (const path of paths) chmodSync(path, 0o555);
  // Permissions don't bind root.
  if (root) process.seteuid?.(NOBODY);
  try {
    return await work();
  } finally {
    if (root) process.seteuid?.(0);
    for (const path of paths) chmodSync(path, 0o755);
  }
}
