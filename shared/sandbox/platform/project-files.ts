import * as pathe from "pathe";
import { inertName } from "../../values/inert-mark.ts";
import type { CodeReader, FileAnswer } from "../code-reader.ts";
import { type InertListener, inert, withInertRest } from "../inert.ts";
import { pathOfUrl } from "./paths.ts";

export interface ListOptions {
  withFileTypes?: boolean;
  recursive?: boolean;
}

export type ReadOptions = BufferEncoding | { encoding?: BufferEncoding | null } | null;

type AnswerAtPath = FileAnswer & { path: string };

interface ListedEntry {
  name: string;
  folder: boolean;
  /** The way from the listed folder to the one that holds it. */
  within: string;
}

const ERROR_CODES = { missing: "ENOENT", folder: "EISDIR", file: "ENOTDIR" };

/** Reads of the project's files. One that is refused gives an inert value, as the real one may have worked. */
export class ProjectFiles {
  /** The working directory. */
  cwd: string;
  /** The paths that the code has tried to change. They are as they were, so a read of one may be wrong. */
  private readonly changed = new Set<string>();

  constructor(
    private readonly root: string,
    private readonly reader: CodeReader,
    private readonly listener: InertListener,
  ) {
    this.cwd = root;
  }

  resolve(file: unknown): string {
    return pathe.resolve(this.cwd, file instanceof URL ? pathOfUrl(file) : String(file));
  }

  kindOf(file: unknown): FileAnswer["kind"] {
    return this.ask(file, false).kind;
  }

  exists(file: unknown): boolean {
    return ["file", "folder"].includes(this.kindOf(file));
  }

  read(file: unknown, options?: ReadOptions): string | Buffer {
    const answer = this.ask(file, true);
    if (answer.kind !== "file") return this.unreadable(answer);
    const { text, base64 = "" } = answer;
    const encoding = typeof options === "string" ? options : options?.encoding;
    if (text !== undefined && /^utf-?8$/i.test(encoding ?? "")) return text;
    const bytes = text === undefined ? Buffer.from(base64, "base64") : Buffer.from(text);
    return encoding ? bytes.toString(encoding) : bytes;
  }

  list(folder: unknown, options?: ListOptions): unknown {
    const answer = this.ask(folder, true);
    if (answer.kind !== "folder") return this.unreadable(answer);
    const entries = entriesIn(answer, "");
    if (options?.recursive) {
      // The loop also reaches the entries that it adds.
      for (const entry of entries) {
        const within = pathe.join(entry.within, entry.name);
        if (entry.folder) entries.push(...entriesIn(this.ask(pathe.join(answer.path, within), true), within));
      }
    }
    if (!options?.withFileTypes) return entries.map(({ name, within }) => pathe.join(within, name));
    return entries.map((entry) => ({
      name: entry.name,
      parentPath: pathe.join(String(folder), entry.within),
      ...kindTests(entry.folder),
    }));
  }

  stat(file: unknown): { size: number } {
    const answer = this.ask(file, false);
    if (answer.kind !== "file" && answer.kind !== "folder") return this.unreadable(answer);
    const size = answer.kind === "file" ? answer.size : 0;
    return withInertRest("fs.Stats", { ...kindTests(answer.kind === "folder"), size }, this.listener);
  }

  /** An inert function of `fs`, which notes the paths that its first `pathCount` arguments name. */
  changer(name: string, pathCount = 1): (...args: unknown[]) => unknown {
    return (...args) => {
      for (const file of args.slice(0, pathCount)) this.changed.add(this.resolve(file));
      return (inert(name, this.listener) as (...args: unknown[]) => unknown)(...args);
    };
  }

  failure(code: string, path: string): Error {
    return Object.assign(new Error(`${code}: can't read ${pathe.relative(this.root, path)}`), { code });
  }

  private ask(file: unknown, content: boolean): AnswerAtPath {
    const path = this.resolve(file);
    const madeFrom = inertName(path);
    // Where a path that was made from an inert value leads, we can't know.
    const answer: FileAnswer = madeFrom ? { kind: "refused" } : this.reader.file(path, content);
    const isChanged = [...this.changed].some((other) => other === path || pathe.dirname(other) === path);
    if (answer.kind === "refused" || isChanged) this.listener.called(`a read of ${pathe.basename(path)}`);
    return { ...answer, path };
  }

  private unreadable({ kind, path }: AnswerAtPath): never {
    if (kind === "refused") return inert(`the file ${pathe.basename(path)}`, this.listener);
    throw this.failure(ERROR_CODES[kind], path);
  }
}

function entriesIn(answer: FileAnswer, within: string): ListedEntry[] {
  return answer.kind === "folder" ? (answer.entries ?? []).map((entry) => ({ ...entry, within })) : [];
}

function kindTests(folder: boolean): object {
  return { isDirectory: () => folder, isFile: () => !folder };
}
