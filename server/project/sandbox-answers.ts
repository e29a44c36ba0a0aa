import { isUtf8 } from "node:buffer";
import { type Dirent, existsSync, lstatSync, readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import os from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import type {
  EnvFileAnswer,
  EnvValues,
  FileAnswer,
  PureModuleName,
  SystemFact,
} from "../../shared/sandbox/code-reader.ts";
import { LIMITS } from "../../shared/values/limits.ts";
import { confine, isSecretPath } from "../bundler/confine.ts";
import { WORKING_TREE } from "../bundler/file-tree.ts";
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
export function envFileAnswer(root: string, asked: string, tree = WORKING_TREE): EnvFileAnswer {
  const named = tree.onDisk(resolve(root, asked));
  const path = tree.inCheckout(existsSync(named) ? realpathSync(named) : named);
  const mustBeReadable = /^\.env/i.test(basename(path)) ? dirname(path) : path;
  if (confine(root, mustBeReadable, tree) === undefined) return "refused";
  const values = readEnvFile(tree.onDisk(path));
  return values ? withholding(values, (name) => isCredential(name, values[name])) : "missing";
}

/** Another tree has a link in place of each of the checkout's folders that it shares. */
function isFolder(entry: Dirent, parent: string): boolean {
  if (!entry.isSymbolicLink()) return entry.isDirectory();
  return lstatSync(join(parent, entry.name), { throwIfNoEntry: false })?.isDirectory() === true;
}

export function fileAnswer(root: string, asked: string, content: boolean, tree = WORKING_TREE): FileAnswer {
  const inCheckout = confine(root, asked, tree);
  if (inCheckout === undefined) return { kind: "refused" };
  const path = tree.onDisk(inCheckout);
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) return { kind: "missing" };
  if (stats.isDirectory()) {
    const entries = content ? readdirSync(path, { withFileTypes: true }).filter(({ name }) => !isSecretPath(name)) : [];
    return {
      kind: "folder",
      entries: entries.map((entry) => ({ name: entry.name, folder: isFolder(entry, inCheckout) })),
    };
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
