// What the page means by "before the edit". The base keeps the first answer to each read of the code, so any number of
// saves, broken ones included, are one edit, until the user takes today's code as the new base.
import { randomBytes } from "node:crypto";
import type { EditedBase } from "../../../shared/queries/server-api.ts";
import type { CodeVersion } from "../../../shared/sandbox/code-reader.ts";
import { FoldbackError } from "../../../shared/values/error.ts";
import { remembered } from "../../../shared/values/groups.ts";
import type { Project } from "../project.ts";
import type { CodeVersions, ProjectCode } from "./code-versions.ts";
import { todaysCode } from "./todays-code.ts";

const GONE =
  "The code from before that edit is gone. Foldback keeps it until it is restarted, or you take the present code as the base.";

interface KeptRead {
  read(): unknown;
  answer: unknown;
}

function newId(): string {
  return randomBytes(6).toString("hex");
}

export class EditBase implements CodeVersions {
  id = newId();
  private kept = new Map<string, KeptRead>();
  /** When the base was taken, and how often the files had changed by then. Undefined until the first read. */
  private taken: { at: number; changes: number } | undefined;
  private readonly today: ProjectCode;
  private readonly before: ProjectCode;

  constructor(private readonly project: Project) {
    const code = todaysCode(project);
    this.before = answering(code, (key, read) => this.keep(key, read).answer);
    this.today = answering(code, (key, read) => (this.kept.has(key) ? read() : this.keep(key, read).answer));
  }

  /** Null until a file has changed since it was taken. */
  edited(): EditedBase | null {
    const { id, taken } = this;
    return taken && taken.changes !== this.project.bundles.version() ? { id, at: taken.at } : null;
  }

  get(id: string | undefined): ProjectCode {
    if (id === undefined) return this.today;
    if (id !== this.id) throw new FoldbackError("CODE_GONE", GONE);
    return this.before;
  }

  async open(id: string): Promise<CodeVersion> {
    this.get(id);
    return { id, when: "before the edit" };
  }

  /** The base outlives any one question about it. */
  close(): void {}

  /** Reads everything again at once, as the next save would otherwise get into the base. */
  async moveToToday(): Promise<void> {
    const earlier = this.kept;
    this.id = newId();
    this.kept = new Map();
    this.taken = undefined;
    await Promise.allSettled([...earlier].map(async ([key, { read }]) => this.keep(key, read).answer));
  }

  private keep(key: string, read: () => unknown): KeptRead {
    this.taken ??= { at: Date.now(), changes: this.project.bundles.version() };
    return remembered(this.kept, key, () => ({ read, answer: read() }));
  }
}

/** `code`, with each read left to `answer`. The key says which read it is. */
function answering(code: ProjectCode, answer: (key: string, read: () => unknown) => unknown): ProjectCode {
  function through<Answer>(question: unknown[], read: () => Answer): Answer {
    return answer(JSON.stringify(question), read) as Answer;
  }
  return {
    bundle: (request) => through(["bundle", request.file, request.without], () => code.bundle(request)),
    env: () => through(["env"], code.env),
    envFile: (path) => through(["envFile", path], () => code.envFile(path)),
    file: (path, content) => through(["file", path, content], () => code.file(path, content)),
  };
}
