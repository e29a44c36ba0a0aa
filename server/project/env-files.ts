import { readFileSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";

export type Variables = Record<string, string | undefined>;

/** `\$`, `$NAME`, `${NAME}` or `${NAME:-default}`. A default may hold braces of its own, two deep. */
const REFERENCE = /\\\$|\$(\w+)|\$\{(\w*)(?::-((?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*))?\}/g;

/** The files that Bun reads when it starts in `root`. An earlier one wins. */
export function envFilesOf(root: string, shell: Variables): string[] {
  const named = shell.BUN_ENV ?? shell.NODE_ENV;
  const mode = named === "production" || named === "test" ? named : "development";
  const local = mode === "test" ? [] : [".env.local"];
  return [`.env.${mode}.local`, ...local, `.env.${mode}`, ".env"].map((name) => join(root, name));
}

/** Undefined where there is no such file. A Python environment is often a folder named `.env`. */
export function readEnvFile(path: string): Record<string, string> | undefined {
  if (!statSync(path, { throwIfNoEntry: false })?.isFile()) return undefined;
  // Node's `parseEnv` parts from Bun at escaped quotes and after a line without `=`. Most projects need no parser.
  const { parse }: typeof import("dotenv") = createRequire(import.meta.url)("dotenv");
  return parse(readFileSync(path));
}

/** Replaces the references in a value. What they give is not expanded again. */
export function expand(value: string, lookUp: (name: string) => string | undefined): string {
  return value.replace(REFERENCE, (reference, bare?: string, braced?: string, fallback = "") => {
    if (reference === "\\$") return "$";
    return lookUp(bare ?? (braced as string)) ?? expand(fallback, lookUp);
  });
}
