import { joinSteps } from "../../analysis/tasks/join-steps.ts";
import type { PlacedTask } from "../../analysis/tasks/placed-task.ts";
import type { RunReader } from "../../runs/run-reader.ts";
import type { Decision, Task, TaskAttempt, TaskGroup } from "../../runs/task.ts";
import type { AgentStep, AttemptAddress, ClippedText, Exchange } from "../../runs/transcript.ts";
import type { Problem } from "../../values/error.ts";
import { LONGEST_EXCHANGE, LONGEST_STEP } from "../page/task-queries.ts";
import type { TaskList } from "../views/task-list.ts";
import type { Censor } from "./censor.ts";
import { each, fields, keep, type Rewrite } from "./rules.ts";

/** An attempt's transcript in an export. */
export interface ReportedAttempt {
  address: AttemptAddress;
  exchange: Exchange;
  steps: AgentStep[];
}

export interface ReportedTasks {
  list: TaskList;
  attempts: ReportedAttempt[];
}

/** A text is read this far past where it will be cut, and cut only once masked, so that no part of a secret is left. */
const MARGIN = 10_000;
/** An export's steps have about this many characters, which its attempts share equally. */
const STEP_CHARACTERS = 8_000_000;
const CHARACTERS_PER_STEP = 100;
/** The same for its prompts and answers. */
const EXCHANGE_CHARACTERS = 8_000_000;

const LEFT_OUT = "The export ends here. foldback tasks prints the later steps.";

function textsOfStep(step: AgentStep): (ClippedText | null)[] {
  return step.kind === "tool" ? [step.input, step.result] : [step];
}

function sizeOf(step: AgentStep): number {
  return textsOfStep(step).reduce((sum, clipped) => sum + (clipped?.text.length ?? 0), CHARACTERS_PER_STEP);
}

/** Printed text is joined up first, as a secret may have come in two pieces. */
async function readSteps(reader: RunReader, address: AttemptAddress, room: number): Promise<AgentStep[]> {
  const parts: AgentStep[] = [];
  let page = { parts, cursor: 0, more: true };
  let size = 0;
  while (page.more && size < room) {
    page = await reader.steps({ ...address, cursor: page.cursor, most: LONGEST_STEP + MARGIN });
    for (const part of page.parts) size += sizeOf(part);
    parts.push(...page.parts);
  }
  const steps = joinSteps(parts, Number.POSITIVE_INFINITY);
  const last = steps.at(-1);
  if (!page.more || !last) return steps;
  // The last step may stop in the middle of a secret.
  if (last.kind !== "tool") steps[steps.length - 1] = { ...last, omitted: Math.max(1, last.omitted) };
  return [...steps, { kind: "warning", at: last.at, id: null, text: LEFT_OUT, omitted: 0 }];
}

/** The run's tasks with their transcripts, not yet masked. A subflow's transcripts belong to its own run. */
export async function readReportedTasks(reader: RunReader, list: TaskList): Promise<ReportedTasks> {
  const addresses = list.tasks.flatMap(({ run, id, iteration, attempts }) =>
    attempts.map(({ attempt }) => ({ run, id, iteration, attempt })),
  );
  const most = Math.min(LONGEST_EXCHANGE, Math.ceil(EXCHANGE_CHARACTERS / 2 / addresses.length)) + MARGIN;
  const attempts: ReportedAttempt[] = [];
  for (const address of addresses) {
    const exchange = await reader.exchange({ ...address, most });
    const steps = await readSteps(reader, address, STEP_CHARACTERS / addresses.length);
    if (exchange) attempts.push({ address, exchange, steps });
  }
  return { list, attempts };
}

/** All that the agents were given and said, for the censor to learn from. */
export function textsOf({ list, attempts }: ReportedTasks): string[] {
  const errors = list.tasks.flatMap((task) => task.attempts.flatMap(({ error }) => error?.message ?? []));
  const texts = attempts.flatMap(({ exchange, steps }) => [
    exchange.prompt,
    exchange.response,
    ...steps.flatMap(textsOfStep),
  ]);
  return [...errors, ...texts.flatMap((clipped) => clipped?.text ?? [])];
}

/** Masks every text of the tasks. The censor must have learnt them. */
export function shareableTasks(censor: Censor): Rewrite<ReportedTasks> {
  const text: Rewrite<string> = (written) => censor.text(written);
  function clipped(whole: ClippedText): ClippedText {
    const masked = text(whole.text);
    if (whole.omitted === 0) return { text: masked, omitted: 0 };
    const kept = masked.slice(0, Math.max(0, masked.length - MARGIN));
    return { text: kept, omitted: whole.omitted + masked.length - kept.length };
  }
  function step(original: AgentStep): AgentStep {
    if (original.kind !== "tool") return { ...original, id: null, ...clipped(original) };
    const { name, input, result } = original;
    return {
      ...original,
      id: null,
      name: text(name),
      input: input && clipped(input),
      result: result && clipped(result),
    };
  }

  const error = fields<Problem>({ message: text, text: () => undefined });
  const taskRules = {
    id: text,
    run: keep,
    label: text,
    agent: text,
    groups: each(fields<TaskGroup>({ key: text, kind: keep, name: text })),
    attempts: each(fields<TaskAttempt>({ error, model: text, tokens: keep })),
    decision: fields<Decision>({ by: text, question: text }),
    subflow: ({ run, tasks }: NonNullable<Task["subflow"]>): Task["subflow"] => ({
      run: text(run),
      tasks: tasks.map((task) => fields<Task>({ ...taskRules, run: text })(task)),
    }),
  };
  const attempt = fields<ReportedAttempt>({
    address: fields({ run: keep, id: text }),
    // A stack is all paths and code.
    exchange: fields<Exchange>({ prompt: clipped, response: clipped, model: text, stack: () => null }),
    steps: each(step),
  });
  return fields<ReportedTasks>({
    list: fields<TaskList>({ run: keep, tasks: each(fields<PlacedTask>(taskRules)), discarded: keep }),
    attempts: each(attempt),
  });
}
