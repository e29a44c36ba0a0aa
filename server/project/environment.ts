import { isCredential } from "./credentials.ts";
import { envFilesOf, expand, readEnvFile, type Variables } from "./env-files.ts";

export interface Environment {
  /** Every variable, credentials included. */
  values: Record<string, string>;
  /** The names of those that workflow code must not be given. */
  credentials: Set<string>;
  /** The `.env` files that decide it, whether they exist or not. */
  files: string[];
}

/**
 * What a resume from this shell would see: the values `given` with `--env`, then the shell's, then those of the
 * project's `.env` files as Bun reads them.
 */
export function environmentOf(root: string, given: Variables, shell: Variables = process.env): Environment {
  const values: Record<string, string> = Object.assign(Object.create(null), shell, given);
  /** The variables that were expanded from a credential. */
  const derived = new Set<string>();
  const isSecret = (name: string): boolean =>
    derived.has(name) || (name in values && !Object.hasOwn(given, name) && isCredential(name, values[name]));
  const files = envFilesOf(root, values);
  for (const file of files) {
    const added = Object.entries(readEnvFile(file) ?? {}).filter(([name]) => !(name in values));
    // A reference to a later line of the file gets that line as it is written.
    Object.assign(values, Object.fromEntries(added));
    for (const [name, written] of added) {
      values[name] = expand(written, (referred) => {
        if (isSecret(referred)) derived.add(name);
        return values[referred];
      });
    }
  }
  return { values, credentials: new Set(Object.keys(values).filter(isSecret)), files };
}
