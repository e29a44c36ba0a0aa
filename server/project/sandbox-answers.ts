import { isUtf8 } from "node:buffer";
import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import os from "node:os";
import { basename, dirname, resolve } from "node:path";
import type {
  EnvFileAnswer,
  EnvValues,
  FileAnswer,
  PureModuleName,
  SystemFact,
} from "../../shared/sandbox/code-reader.ts";
import { LIMITS } from "../../shared/values/limits.ts";
import { confine, isSecretPath } from "../bundler/confine.ts";
import { distFile } from "../bundler/package-files.ts";
import { isCredential } from "./credentials.ts";
import { readEnvFile } from "./env-files.ts";
import type { Environment } from "./environment.ts";

function withholding(values: Record<string, string>, isWithheld: (name: string) => boolean): EnvValues {
  return Object.fromEntries(Object.entries(values).map(([name, value]) => [name, isWithheld(name) ? null : value]));
}

export function envAnswer({ values, credentials }: Environment): EnvValues {
  return withholding(values, (name) => credentials.has(name));
}

/** The variables of a file that the code loads for itself: a `.env*` of the project, or a file that it could read. */
export function envFileAnswer(root: string, asked: string): EnvFileAnswer {
  const named = resolve(root, asked);
  const path = existsSync(named) ? realpathSync(named) : named;
  const mustBeReadable = /^\.env/i.test(basename(path)) ? dirname(path) : path;
  if (confine(root, mustBeReadable) === undefined) return "refused";
  const values = readEnvFile(path);
  return values ? withholding(values, (name) => isCredential(name, values[name])) : "missing";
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
  const file = { kind: "file", size: stats.size } as const;
  if (!content) return file;
  const bytes = readFileSync(path);
  return isUtf8(bytes) ? { ...file, text: bytes.toString() } : { ...file, base64: bytes.toString("base64") };
}

export function systemAnswer(fact: SystemFact): unknown {
  // How busy each processor has been is left out, as it never reads the same twice.
  return fact === "cpus" ? os.cpus().map(({ model }) => ({ model })) : os[fact]();
}

export function pureModuleAnswer(name: PureModuleName): string {
  return readFileSync(distFile("modules", `${name}.js`), "utf8");
}
