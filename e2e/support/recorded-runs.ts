import { mkdirSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { ownStoreOf } from "../../server/sources/open-sources.ts";
import { REPOSITORY } from "./projects.ts";

/** Gives the project these packages of the repository, which is `foldback` itself. */
export function linkPackages(root: string, ...names: string[]): string {
  for (const name of names) {
    const link = join(root, "node_modules", name);
    mkdirSync(dirname(link), { recursive: true });
    symlinkSync(name === "foldback" ? REPOSITORY : join(REPOSITORY, "node_modules", name), link);
  }
  return root;
}

/** What the project's store holds just now, the oldest first. */
export function storedRuns(root: string) {
  const store = ownStoreOf(root);
  try {
    return store.runs().reverse();
  } finally {
    store.close();
  }
}
