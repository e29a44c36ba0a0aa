import { readFileSync } from "node:fs";
import { join } from "node:path";
import { REPOSITORY } from "./projects.ts";

/** Each line of the manual's table of keys, as "KEY KEY: Action". */
export function manualKeys(): string[] {
  const manual = readFileSync(join(REPOSITORY, "docs/inspector.md"), "utf8");
  const section = manual.split("\n## ").find((text) => text.startsWith("Keys\n")) as string;
  return Array.from(section.matchAll(/^\| (`.+?) +\| (.+?) +\|/gm), ([, keys, action]) => {
    return `${keys.replaceAll("`", "")}: ${action}`;
  });
}
