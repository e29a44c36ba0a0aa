import * as pathe from "pathe";
import { inertName } from "../values/inert-mark.ts";
import type { CodeReader, FileAnswer } from "./code-reader.ts";
import { type InertListener, inert, withInertRest } from "./inert.ts";

export interface ListOptions {
  withFileTypes?: boolean;
  recursive?: boolean;
}

type AnswerAtPath = FileAnswer & { path: string };

/** The reads of `node:fs`. One that is refused gives an inert value, as the real one may have worked. */
export class ProjectFiles {
  constructor(
    private readonly root: string,
    private readonly reader: CodeReader,
    private readonly listener: InertListener,
  ) {}

  exists(file: unknown): boolean {
    return ["file", "folder"].includes(this.ask(file, false).kind);
  }

  read(file: unknown, options: unknown): unknown {
    const answer = this.ask(file, true);
    if (answer.kind !== "file") return this.unreadable(answer);
    const { text = "" } = answer;
    const decode = (encoding = "utf8"): string =>
      /^utf-?8$/i.test(encoding)
        ? text
        : inert(`the file ${pathe.basename(answer.path)} as ${encoding}`, this.listener);
    const encoding = typeof options === "string" ? options : (options as { encoding?: string } | null)?.encoding;
    return encoding ? decode(encoding) : Object.assign(new TextEncoder().encode(text), { toString: decode });
  }

  list(folder: unknown, options?: ListOptions): unknown {
    const answer = this.ask(folder, true);
    if (answer.kind !== "folder") return this.unreadable(answer);
    const entries = answer.entries?.map((entry) => ({ ...entry, within: "" })) ?? [];
    for (const entry of options?.recursive ? entries : []) {
      const within = pathe.join(entry.within, entry.name);
      const inner = entry.folder ? this.ask(pathe.join(answer.path, within), true) : undefined;
      if (inner?.kind === "folder") entries.push(...(inner.entries ?? []).map((each) => ({ ...each, within })));
    }
    return entries.map(({ name, within, folder: isFolder }) =>
      options?.withFileTypes
        ? { name, parentPath: pathe.join(String(folder), within), ...kindTests(isFolder) }
        : pathe.join(within, name),
    );
  }

  stat(file: unknown): unknown {
    const answer = this.ask(file, false);
    if (answer.kind !== "file" && answer.kind !== "folder") return this.unreadable(answer);
    const known = { ...kindTests(answer.kind === "folder"), size: answer.kind === "file" ? answer.size : 0 };
    return withInertRest("fs.Stats", known, this.listener);
  }

  private ask(file: unknown, content: boolean): AnswerAtPath {
    const given = file instanceof URL ? pathOfUrl(file) : String(file);
    const path = pathe.resolve(this.root, given);
    // Where a path that was made from an inert value leads, we can't know.
    const answer: FileAnswer = inertName(given) ? { kind: "refused" } : this.reader.file(path, content);
    if (answer.kind === "refused") this.listener.called(`a read of ${pathe.basename(path)}`);
    return { ...answer, path };
  }

  private unreadable({ kind, path }: AnswerAtPath): never {
    if (kind === "refused") return inert(`the file ${pathe.basename(path)}`, this.listener);
    const code = { missing: "ENOENT", folder: "EISDIR", file: "ENOTDIR" }[kind];
    throw Object.assign(new Error(`${code}: can't read ${pathe.relative(this.root, path)}`), { code });
  }
}

function kindTests(folder: boolean): object {
  return { isDirectory: () => folder, isFile: () => !folder };
}

export function pathOfUrl(url: string | URL): string {
  return decodeURIComponent(new URL(url).pathname).replace(/^\/(?=[A-Za-z]:)/, "");
}

export function urlOfPath(path: string): URL {
  const url = new URL("file:///");
  url.pathname = path.replaceAll("%", "%25");
  return url;
}
