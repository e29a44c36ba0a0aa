import type * as z from "zod/mini";
import { formatPath, type Path } from "../values/entries.ts";
import { FoldbackError } from "../values/error.ts";
import { agentCheck, agentCheckSaved } from "./agent/check-answers.ts";
import { agentLint, agentRuns } from "./agent/project-answers.ts";
import { agentDiff, agentState, agentTasks, agentTrace, agentWhatIf, agentWhy } from "./agent/run-answers.ts";
import { check } from "./commands/check.ts";
import { checkAgainst } from "./commands/check-against.ts";
import { diff } from "./commands/diff.ts";
import { findRun, listRuns } from "./commands/find-run.ts";
import { lint } from "./commands/lint.ts";
import { runs } from "./commands/runs.ts";
import { state } from "./commands/state.ts";
import { tasks } from "./commands/tasks.ts";
import { trace } from "./commands/trace.ts";
import { traceLines, traceTables } from "./commands/trace-text.ts";
import { whatIf, whatIfChoices } from "./commands/what-if.ts";
import { why } from "./commands/why.ts";
import type { QueryContext } from "./context.ts";
import { charts, content, report } from "./export/export-queries.ts";
import { checkSaved, savedStates } from "./export/saved-queries.ts";
import { compare, compareAt, comparePairs } from "./page/compare-queries.ts";
import { changedRuns, readCode } from "./page/edit-queries.ts";
import { childChart, file, forget, lintFindings, locate, prepare } from "./page/file-queries.ts";
import { actorInput, lines, moment, search, seqTouching, seqWhere, valueText, wholeValue } from "./page/row-queries.ts";
import { checkAhead, checkRun, doubts, findings, history, machine, open, pause } from "./page/run-queries.ts";
import { exchange, searchTasks, steps, taskTable, usage } from "./page/task-queries.ts";
import {
  checkEdit,
  checkMove,
  checkSimulation,
  goBack,
  nextRowFor,
  nextRows,
  recipes,
  simulationStart,
} from "./page/what-if-queries.ts";
import type { Query } from "./query.ts";
import { isCodeCurrent, summaries, summary } from "./summaries/summary-queries.ts";

/** Every question that the page, an export, the command line or a coding agent can ask. */
const CATALOGUE = {
  ...{ listRuns, findRun, runs, state, trace, traceTables, traceLines, why, diff, lint, check },
  ...{ whatIf, whatIfChoices, nextRowFor, checkMove },
  ...{ checkAgainst, changedRuns, readCode },
  ...{ charts, content, savedStates, checkSaved, report },
  ...{ agentRuns, agentWhy, agentState, agentTrace, agentTasks, agentDiff, agentLint, agentWhatIf },
  ...{ agentCheck, agentCheckSaved },
  ...{ open, machine, pause, history, findings, checkAhead, checkRun, doubts },
  ...{ summary, summaries, isCodeCurrent },
  ...{ moment, lines, valueText, wholeValue, search, seqWhere, actorInput, seqTouching },
  ...{ tasks, taskTable, usage, exchange, steps, searchTasks },
  ...{ compare, compareAt, comparePairs, nextRows, checkEdit, goBack, recipes, simulationStart, checkSimulation },
  ...{ prepare, forget, file, lintFindings, locate, childChart },
};

type Catalogue = typeof CATALOGUE;

export type QueryName = keyof Catalogue;

/** The catalogue as its callers see it, whether it answers here, in a worker or from stored results. */
export type Queries = {
  [Name in QueryName]: (input: z.input<Catalogue[Name]["input"]>) => ReturnType<Catalogue[Name]["answer"]>;
};

export async function answer(context: QueryContext, name: QueryName, input: unknown): Promise<unknown> {
  if (!Object.hasOwn(CATALOGUE, name)) throw new FoldbackError("NOT_FOUND", `There is no query "${name}".`);
  const query: Query = CATALOGUE[name];
  const parsed = query.input.safeParse(input);
  if (parsed.success) return query.answer(context, parsed.data);
  const [issue] = parsed.error.issues;
  const expected = "expected" in issue ? `: it must be of type ${issue.expected}` : "";
  const field = formatPath(issue.path as Path) || "input";
  throw new FoldbackError("BAD_REQUEST", `The ${field} of the query "${name}" is not valid${expected}.`);
}
