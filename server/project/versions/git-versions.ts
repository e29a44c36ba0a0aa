import type { CodeVersion } from "../../../shared/sandbox/code-reader.ts";
import { FoldbackError } from "../../../shared/values/error.ts";
import type { Project } from "../project.ts";
import type { CodeVersions, ProjectCode } from "./code-versions.ts";
import type { CommittedCode } from "./committed-code.ts";
import { todaysCode } from "./todays-code.ts";

/** Earlier code by its git ref. The page's server has none of this, as workflow code can call its reads. */
export class GitVersions implements CodeVersions {
  private readonly today: ProjectCode;
  private readonly opened = new Map<string, CommittedCode>();
  private count = 0;

  constructor(private readonly project: Project) {
    this.today = todaysCode(project);
  }

  get(id: string | undefined): ProjectCode {
    const code = id === undefined ? this.today : this.opened.get(id);
    if (!code) throw new FoldbackError("CODE_GONE", "That version of the code is no longer open.");
    return code;
  }

  async open(ref: string): Promise<CodeVersion> {
    const { CommittedCode } = await import("./committed-code.ts");
    const code = await CommittedCode.at(ref, this.project.config);
    const id = String(this.count++);
    this.opened.set(id, code);
    return { id, when: `at ${ref}` };
  }

  close(id: string): void {
    this.opened.get(id)?.close();
    this.opened.delete(id);
  }
}
