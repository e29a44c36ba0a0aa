import { readdirSync, readFileSync, statSync } from "node:fs";
import type { EnvAnswer, FileAnswer } from "../../shared/sandbox/code-reader.ts";
import { LIMITS } from "../../shared/values/limits.ts";
import { confine, isSecretPath } from "../bundler/confine.ts";

const CREDENTIAL_NAME = /KEY|TOKEN|SECRET|PASSW(OR)?D|CREDENTIAL/i;
const CREDENTIAL_VALUE = /:\/\/[^/\s]*:[^\s]*@|\bpassword=/i;

/** What a resume from this shell would see, but for credentials. */
export function envAnswer(name: string, overrides: Record<string, string>): EnvAnswer {
  const env: Record<string, string | undefined> = Object.hasOwn(overrides, name) ? overrides : process.env;
  const value = Object.hasOwn(env, name) ? env[name] : undefined;
  if (value === undefined) return { value: null };
  return CREDENTIAL_NAME.test(name) || CREDENTIAL_VALUE.test(value) ? { withheld: true } : { value };
}

export function fileAnswer(root: string, asked: string, content: boolean): FileAnswer {
  const path = confine(root, asked);
  if (path === undefined) return { kind: "refused" };
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) return { kind: "missing" };
  if (stats.isDirectory()) {
    const entries = content ? readdirSync(path, { withFileTypes: true }).filter(({ name }) => !isSecretPath(name)) : [];
    return { kind: "folder", entries: entries.map((entry) => ({ name: entry.name, folder: entry.isDirectory() })) };
  }
  if (!stats.isFile() || stats.size > LIMITS.payloadBytes) return { kind: "refused" };
  return { kind: "file", size: stats.size, text: content ? readFileSync(path, "utf8") : undefined };
}
