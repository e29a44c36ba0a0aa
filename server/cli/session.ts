import { FoldbackError } from "../../shared/error.ts";
import type { InspectorApi } from "../../shared/replay/supervisor.ts";
import type { Run } from "../../shared/rows/run.ts";
import { findProject, type ProjectConfig, type ProjectOptions } from "../project/find.ts";
import type { Project } from "../project/project.ts";
import { startInspector } from "../project/start-inspector.ts";
import { warn } from "./terminal.ts";

export interface CommonOptions extends ProjectOptions {
  json?: boolean;
  machine?: string;
}

const MOST_CANDIDATES = 10;

/** One command's project, and the thread that replays its workflows. */
export class Session {
  private constructor(
    readonly project: Project,
    readonly inspector: InspectorApi,
  ) {}

  static async open(
    options: ProjectOptions,
    config: ProjectConfig = findProject(undefined, options),
  ): Promise<Session> {
    // The thread starts first, and boots while the stores are opened here.
    const { inspector } = startInspector(config);
    const { Project } = await import("../project/project.ts");
    return new Session(new Project(config), inspector);
  }

  /** Fails where there is nothing to list. A store that can't be read beside one that can is only a warning. */
  async runs(): Promise<Run[]> {
    const { runs, problems } = await this.project.survey();
    if (runs.length === 0 && problems.length > 0) throw new FoldbackError(problems[0].code, problems[0].message);
    for (const { message } of problems) warn(`foldback: ${message}`);
    if (runs.length === 0 && !this.project.hasStore()) throw noStore(this.project, this.project.files([]).length > 0);
    return runs;
  }

  /** `name` is an id, a label, or the start of only one id. */
  async find(name: string): Promise<Run> {
    const exact = await this.project.stores.readRun(name).catch(() => undefined);
    if (exact) return exact.run;
    const runs = await this.runs();
    const labelled = runs.filter(({ id, label }) => label === name || id === name);
    const matches = labelled.length > 0 ? labelled : runs.filter(({ id }) => name !== "" && id.startsWith(name));
    if (matches.length === 1) return matches[0];
    const near = matches.length > 0 ? matches : nearestRuns(runs, name);
    const list = near.slice(0, MOST_CANDIDATES).map(({ id, label }) => `\n  ${id}${label ? `  (${label})` : ""}`);
    const more = near.length > MOST_CANDIDATES ? `\n  and ${near.length - MOST_CANDIDATES} more` : "";
    if (matches.length > 0)
      throw new FoldbackError("RUN_AMBIGUOUS", `"${name}" fits several runs. Choose one:${list.join("")}${more}`);
    const hint = near.length > 0 ? `Did you mean:${list.join("")}${more}` : "`foldback runs` lists them.";
    throw new FoldbackError("RUN_NOT_FOUND", `There is no run "${name}". ${hint}`);
  }
}

export function noStore({ config }: Project, hasMachines: boolean): FoldbackError {
  const next = hasMachines
    ? "`foldback` shows its machines, and `foldback lint` checks them."
    : "Run foldback in a Smithers project, name a database or a machine file, or try `foldback demo`.";
  const found = hasMachines ? "no database (smithers.db)" : "no database (smithers.db) and no machine";
  return new FoldbackError("NOTHING_TO_OPEN", `Found ${found} in ${config.root}. ${next}`);
}

/** By the share of letter pairs that the names have in common. */
function nearestRuns(runs: Run[], name: string): Run[] {
  const pairsOf = (text: string): Set<string> =>
    new Set(Array.from(text.toLowerCase(), (_, at) => ` ${text.toLowerCase()}`.slice(at, at + 2)));
  const wanted = pairsOf(name);
  const score = (text: string): number => {
    const pairs = pairsOf(text);
    const shared = [...wanted].filter((pair) => pairs.has(pair)).length;
    return Math.max(
      (2 * shared) / (wanted.size + pairs.size),
      text.toLowerCase().includes(name.toLowerCase()) ? 0.9 : 0,
    );
  };
  const scored = runs.map((run) => ({ run, score: Math.max(score(run.id), score(run.label ?? "")) }));
  return scored
    .filter((each) => each.score >= 0.45)
    .sort((a, b) => b.score - a.score)
    .map(({ run }) => run);
}
