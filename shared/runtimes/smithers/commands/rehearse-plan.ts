import type { Past } from "../../../analysis/next-rows/look-ahead.ts";
import type { Suggestion } from "../../../replay/suggestion.ts";
import type { Row } from "../../../runs/row.ts";
import { isPlain } from "../../../values/entries.ts";
import { asClause, type Sentence, say, textOf, withoutFullStop } from "../../../values/sentence.ts";
import type { Schemas } from "../schemas.ts";
import { commandLine } from "./command-line.ts";
import { DryRun, type EngineState, type Halt } from "./dry-run.ts";
import { isHarmful, predictionOf, sayOutcome } from "./outcome.ts";
import type { CommandPlan, CommandTarget, PlanStart } from "./plan.ts";

/** Linux takes no longer argument. */
const LONGEST_LINE = 100_000;

/** Restoring a fork wraps a row whose only field is `payload` once more. */
function rowsOfFork({ replay }: CommandTarget, position: number): Row[] | undefined {
  const tables = replay.program.workflow?.tables as Schemas;
  const isWrapped = (row: Row): boolean => row.kind === "output" && tables.isLonePayload(row.table);
  const rows = replay.rows.slice(0, position);
  if (!rows.some(isWrapped)) return undefined;
  return rows.map((row) => (isWrapped(row) ? { ...row, payload: { payload: row.payload } } : row));
}

function startOf(target: CommandTarget, start: PlanStart): { past: Past; engine: EngineState } {
  const { rows, record, scope } = target.replay;
  if (start.from === "here") {
    const { tasks = [], passed = [] } = record.run.standing ?? {};
    const engine = { tasks: tasks.filter(({ isMounted }) => isMounted), passed, takenUpTo: scope.log.top };
    return { past: { position: rows.length }, engine };
  }
  const { position, passed, decided } = start.frame;
  // A rewind keeps the decisions, and a gate then repeats its old one without asking.
  if (start.from === "rewind")
    return { past: { position }, engine: { tasks: decided, passed, takenUpTo: scope.log.top } };
  const past: Past = { position, rows: rowsOfFork(target, position) };
  const hasOtherInput = Object.keys(start.input).length > 0 && isPlain(scope.input);
  if (hasOtherInput) past.input = { ...(scope.input as object), ...start.input };
  // A fork has no attempts, so its listeners don't know which signals were taken, and its timers start again.
  return { past, engine: { tasks: [], passed: [], takenUpTo: -1 } };
}

/** Where the plan leaves the run once it is resumed, with the nth sample for each template. */
export function haltOf(target: CommandTarget, { start, actions }: CommandPlan, variant = 0): Halt {
  const { past, engine } = startOf(target, start);
  const run = new DryRun(target.replay, past, engine);
  for (const [index, action] of actions.entries()) {
    if (action.do !== "resume") run.apply(action, variant);
    else if (index < actions.length - 1) run.resume();
  }
  return run.resume();
}

function subjectOf({ rootTask }: CommandTarget, { start }: CommandPlan): string {
  if (start.from === "fork") return "the fork";
  return rootTask ? "the subflow" : "the run";
}

/** Each different thing that the plan's samples lead to. */
function outcomesOf(target: CommandTarget, plan: CommandPlan): { halt: Halt; text: Sentence }[] {
  const variants = Math.max(1, ...plan.actions.map((action) => ("data" in action ? action.data.values.length : 1)));
  const outcomes = Array.from({ length: variants }, (_, variant) => {
    const halt = haltOf(target, plan, variant);
    const before = plan.start.from === "here" ? target.replay : undefined;
    const text = withoutFullStop(sayOutcome(halt, subjectOf(target, plan), before));
    // A subflow's suggestion is shown on its parent's page too.
    return { halt, text: target.rootTask ? asClause(text) : text };
  });
  return [...new Map(outcomes.map((outcome) => [textOf(outcome.text), outcome])).values()];
}

export function refusal(title: string, reason: Sentence): Suggestion {
  return { title, outcome: reason };
}

/** The plan's command line and where it leads, or only the latter where that is harm. `note` ends the outcome. */
export function rehearsePlan(target: CommandTarget, title: string, plan: CommandPlan, note: Sentence = []): Suggestion {
  const outcomes = outcomesOf(target, plan);
  const [first, ...others] = outcomes;
  const leadsTo = others.length === 0 ? predictionOf(first.halt) : undefined;
  const onlyBranches = plan.start.from !== "here" && plan.actions.every((action) => action.do === "signal");
  const opening = onlyBranches ? "Once resumed, it" : "It";
  const alternatives = others.flatMap(({ text }) => say`; or it ${text}`);
  const told =
    others.length > 0 ? say`Depending on the values, it ${first.text}${alternatives}.` : say`${opening} ${first.text}.`;
  const outcome = note.length > 0 ? say`${told} ${note}` : told;

  // A fork that nobody resumes harms nothing, and is where an edit can be tried.
  const isHarmless = onlyBranches && plan.start.from === "fork";
  if (!isHarmless && outcomes.every(({ halt }) => isHarmful(halt))) return { title, outcome, leadsTo };
  const line = commandLine(target, plan);
  if (line.length > LONGEST_LINE) return refusal(title, say`The payload is too large for a command line.`);
  const isTemplate = plan.actions.some((action) => "data" in action && action.data.isTemplate);
  return isTemplate ? { title, template: line, outcome, leadsTo } : { title, command: line, outcome, leadsTo };
}
