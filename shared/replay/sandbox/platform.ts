import * as pathe from "pathe";
import { deepCopy } from "../../values/copy.ts";
import type { FileAnswer, Reads } from "../reads.ts";
import { type InertListener, inert, withInertRest } from "./inert.ts";

/** Node and Bun as a workflow sees them: true answers about the project's own files and paths, and nothing else. */
export class Platform {
  /** The environment variables that were read, with the values that were handed over. */
  readonly env = new Map<string, unknown>();
  readonly globals: Record<string, unknown>;
  private readonly modules: Record<string, object>;

  constructor(
    private readonly root: string,
    private readonly reads: Reads,
    private readonly listener: InertListener,
  ) {
    const env = this.environment();
    const resolve = (...parts: string[]): string => pathe.resolve(root, ...parts);
    const relative = (from: string, to: string): string => pathe.relative(resolve(from), resolve(to));
    const path = { ...pathe, resolve, relative, posix: {}, delimiter: ":" };
    path.posix = path;
    const promises = {
      readFile: async (file: unknown, options?: unknown) => this.readFile(file, options),
      readdir: async (folder: unknown, options?: unknown) => this.readFolder(folder, options),
      stat: async (file: unknown) => this.stat(file),
    };
    const fs = {
      readFileSync: (file: unknown, options?: unknown) => this.readFile(file, options),
      readdirSync: (folder: unknown, options?: unknown) => this.readFolder(folder, options),
      statSync: (file: unknown, options?: { throwIfNoEntry?: boolean }) =>
        options?.throwIfNoEntry === false && !this.exists(file) ? undefined : this.stat(file),
      existsSync: (file: unknown) => this.exists(file),
      promises: withInertRest("fs.promises", promises, listener),
    };
    const process = { env, cwd: () => root, argv: ["foldback"], versions: {}, platform: "linux" };
    const file = (name: unknown): object => ({
      text: async () => this.readFile(name, "utf8"),
      json: async () => JSON.parse(this.readFile(name, "utf8") as string),
      exists: async () => this.exists(name),
    });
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
        const answer = this.reads.now("env", { name });
        this.env.set(
          name,
          "value" in answer ? (answer.value ?? undefined) : inert(`process.env.${name}`, this.listener),
        );
      }
      return this.env.get(name);
    };
    const own: Record<PropertyKey, unknown> = Object.create(null);
    return new Proxy(own, {
      get: (_, name) => (name in own ? own[name] : get(name)),
      has: (_, name) => name in own || get(name) !== undefined,
    });
  }

  private ask(file: unknown, content: boolean): FileAnswer & { path: string } {
    const path = pathe.resolve(this.root, file instanceof URL ? pathOfUrl(file) : String(file));
    const answer = this.reads.now("file", { path, content });
    if (answer.kind === "refused") this.listener.called(`a read of ${pathe.basename(path)}`);
    return { ...answer, path };
  }

  private exists(file: unknown): boolean {
    return ["file", "folder"].includes(this.ask(file, false).kind);
  }

  /** A read that we refuse gives an inert value, as the real one may have worked. */
  private unreadable({ kind, path }: FileAnswer & { path: string }): never {
    if (kind === "refused") return inert(`the file ${pathe.basename(path)}`, this.listener);
    const code = { missing: "ENOENT", folder: "EISDIR", file: "ENOTDIR" }[kind];
    throw Object.assign(new Error(`${code}: can't read ${pathe.relative(this.root, path)}`), { code });
  }

  private readFile(file: unknown, options: unknown): unknown {
    const answer = this.ask(file, true);
    if (answer.kind !== "file") return this.unreadable(answer);
    const { text = "" } = answer;
    if (typeof options === "string" || (options as { encoding?: string } | undefined)?.encoding) return text;
    return Object.assign(new TextEncoder().encode(text), { toString: () => text });
  }

  private readFolder(folder: unknown, options: unknown): unknown {
    const answer = this.ask(folder, true);
    if (answer.kind !== "folder") return this.unreadable(answer);
    const typed = (options as { withFileTypes?: boolean } | undefined)?.withFileTypes;
    return answer.entries?.map(({ name, folder }) => (typed ? { name, ...kindTests(folder) } : name));
  }

  private stat(file: unknown): unknown {
    const answer = this.ask(file, false);
    if (answer.kind !== "file" && answer.kind !== "folder") return this.unreadable(answer);
    const known = { ...kindTests(answer.kind === "folder"), size: answer.kind === "file" ? answer.size : 0 };
    return withInertRest("fs.Stats", known, this.listener);
  }
}

function kindTests(folder: boolean): object {
  return { isDirectory: () => folder, isFile: () => !folder };
}

function pathOfUrl(url: string | URL): string {
  return decodeURIComponent(new URL(url).pathname).replace(/^\/(?=[A-Za-z]:)/, "");
}

function urlOfPath(path: string): URL {
  const url = new URL("file:///");
  url.pathname = path.replaceAll("%", "%25");
  return url;
}
