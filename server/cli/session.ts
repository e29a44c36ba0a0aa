import type { Queries } from "../../shared/queries/catalogue.ts";
import type { Run } from "../../shared/runs/run.ts";
import { hasCode, type Problem } from "../../shared/values/error.ts";
import { findProject, type ProjectConfig, type ProjectOptions } from "../project/find.ts";
import { startWorker } from "../project/start-worker.ts";
import { progress, warn } from "./terminal.ts";

export interface CommonOptions extends ProjectOptions {
  json?: boolean;
  machine?: string;
}

export function warnOfProblems(problems: Problem[]): void {
  for (const { message } of problems) warn(`foldback: ${message}`);
}

/** One command's project, and the thread that answers queries about it. */
export class Session {
  readonly queries: Queries;

  constructor(readonly config: ProjectConfig) {
    this.queries = startWorker(config, progress).queries;
  }

  static open(options: ProjectOptions): Session {
    return new Session(findProject(undefined, options));
  }

  async runs(): Promise<Run[]> {
    const { runs, problems } = await this.queries.listRuns({});
    warnOfProblems(problems);
    return runs;
  }

  /** `name` is an id, a label, or the start of only one id. */
  async find(name: string): Promise<Run> {
    try {
      const { run, problems } = await this.queries.findRun({ name });
      warnOfProblems(problems);
      return run;
    } catch (error) {
      // The run may be in a store that can't be read, which listing the runs warns of.
      if (hasCode(error, "RUN_NOT_FOUND", "RUN_AMBIGUOUS")) await this.runs();
      throw error;
    }
  }
}
