import * as pathe from "pathe";
import { deepCopy } from "../values/copy.ts";
import { inertName } from "../values/inert-mark.ts";
import type { CodeReader } from "./code-reader.ts";
import { type InertListener, inert, withInertRest } from "./inert.ts";
import { type ListOptions, ProjectFiles, pathOfUrl, urlOfPath } from "./project-files.ts";

/** Node and Bun as a workflow sees them: true answers about the project's own files and paths, and nothing else. */
export class Platform {
  /** The environment variables that were read, with the values that were handed over. */
  readonly env = new Map<string, unknown>();
  readonly globals: Record<string, unknown>;
  private readonly modules: Record<string, object>;

  constructor(
    readonly root: string,
    private readonly reader: CodeReader,
    private readonly listener: InertListener,
  ) {
    const env = this.environment();
    const files = new ProjectFiles(root, reader, listener);
    const resolve = (...parts: string[]): string => pathe.resolve(root, ...parts);
    const relative = (from: string, to: string): string => pathe.relative(resolve(from), resolve(to));
    const path = { ...takingInert({ ...pathe, resolve, relative }), posix: {}, delimiter: ":" };
    path.posix = path;
    const promises = {
      readFile: async (file: unknown, options?: unknown) => files.read(file, options),
      readdir: async (folder: unknown, options?: ListOptions) => files.list(folder, options),
      stat: async (file: unknown) => files.stat(file),
      access: async (file: unknown) => void files.stat(file),
    };
    const fs = {
      readFileSync: (file: unknown, options?: unknown) => files.read(file, options),
      readdirSync: (folder: unknown, options?: ListOptions) => files.list(folder, options),
      statSync: (file: unknown, options?: { throwIfNoEntry?: boolean }) =>
        options?.throwIfNoEntry === false && !files.exists(file) ? undefined : files.stat(file),
      accessSync: (file: unknown) => void files.stat(file),
      existsSync: (file: unknown) => files.exists(file),
      promises: withInertRest("fs.promises", promises, listener),
    };
    const process = { env, cwd: () => root, argv: ["bun", "smithers"], versions: {}, platform: "linux" };
    // Outside a fold, where using an inert value is an error, what is parsed from one is inert too.
    const parse = (text: unknown, reviver?: never): unknown =>
      isInert(text) && !listener.isFolding() ? text : JSON.parse(text as string, reviver);
    const file = (name: unknown): object => {
      const text = (): string => files.read(name, "utf8") as string;
      const known = {
        text: async () => text(),
        json: async () => parse(text()),
        exists: async () => files.exists(name),
      };
      return withInertRest("Bun.file()", known, listener);
    };
    const url = {
      fileURLToPath: pathOfUrl,
      pathToFileURL: (name: string) => urlOfPath(resolve(name)),
      URL,
      URLSearchParams,
    };
    const bun = { env, file, fileURLToPath: pathOfUrl };
    this.modules = { path, "path/posix": path, url, fs, "fs/promises": promises, process, bun };
    this.globals = {
      process: withInertRest("process", process, listener),
      Bun: withInertRest("Bun", bun, listener),
      JSON: Object.create(JSON, { parse: { value: parse, writable: true } }),
      structuredClone: (value: unknown) => deepCopy(value),
      ...Object.fromEntries(
        ["fetch", "WebSocket", "XMLHttpRequest", "EventSource", "Worker", "Buffer"].map((name) => [
          name,
          inert(name, listener),
        ]),
      ),
    };
  }

  /** What there is of a built-in module, by its name without `node:`. */
  module(name: string): object {
    return Object.hasOwn(this.modules, name) ? this.modules[name] : {};
  }

  importMeta(file: string): object {
    const dir = pathe.dirname(file);
    const { env } = this.modules.process as { env: object };
    const names = { url: urlOfPath(file).href, path: file, filename: file, file: pathe.basename(file) };
    return withInertRest("import.meta", { ...names, dir, dirname: dir, main: false, env }, this.listener);
  }

  private environment(): object {
    const get = (name: PropertyKey): unknown => {
      if (typeof name !== "string") return undefined;
      if (!this.env.has(name)) {
        const answer = this.reader.env(name);
        const value = "withheld" in answer ? inert(`process.env.${name}`, this.listener) : answer.value;
        this.env.set(name, value ?? undefined);
      }
      return this.env.get(name);
    };
    const own: Record<PropertyKey, unknown> = Object.create(null);
    return new Proxy(own, {
      get: (_, name) => (name in own ? own[name] : get(name)),
      has: (_, name) => name in own || get(name) !== undefined,
    });
  }
}

function isInert(value: unknown): boolean {
  return typeof value === "function" && inertName(value) !== undefined;
}

/** Lets path functions take an inert argument, as its marked text. A fold still refuses the resulting path. */
function takingInert(functions: object): object {
  const wrapped = Object.entries(functions).map(([name, value]) => [
    name,
    typeof value === "function"
      ? (...args: unknown[]) => value(...args.map((arg) => (isInert(arg) ? String(arg) : arg)))
      : value,
  ]);
  return Object.fromEntries(wrapped);
}
