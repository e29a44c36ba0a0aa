import * as z from "zod/mini";
import { totalsOf } from "../../analysis/tasks/describe-task.ts";
import { joinSteps } from "../../analysis/tasks/join-steps.ts";
import { nodeAsOf, type TaskNode } from "../../analysis/tasks/node-as-of.ts";
import type { PlacedTask } from "../../analysis/tasks/placed-task.ts";
import { isInherited, linesOf, taskTree } from "../../analysis/tasks/task-tree.ts";
import { bareId } from "../../runs/node-id.ts";
import type { RunReader } from "../../runs/run-reader.ts";
import { NO_TOKENS, type Task, type TaskAttempt, type TaskState, taskName } from "../../runs/task.ts";
import type { AgentStep, Exchange } from "../../runs/transcript.ts";
import { FoldbackError } from "../../values/error.ts";
import { command, listOf, say } from "../../values/sentence.ts";
import { shellWord } from "../../values/shell-word.ts";
import { query, RUN } from "../query.ts";
import { taskList } from "../views/task-list.ts";

/** All that an attempt was asked, said and called. */
export interface Transcript extends Exchange {
  steps: AgentStep[];
}

const WHOLE = Number.MAX_SAFE_INTEGER;

async function readTranscript(reader: RunReader, task: Task, { attempt }: TaskAttempt): Promise<Transcript> {
  const address = { run: task.run, id: task.id, iteration: task.iteration, attempt, most: WHOLE };
  const exchange = await reader.exchange(address);
  const parts: AgentStep[] = [];
  let page = { cursor: 0, more: true, parts };
  while (page.more) {
    page = await reader.steps({ ...address, cursor: page.cursor });
    parts.push(...page.parts);
  }
  return { prompt: null, response: null, model: null, stack: null, ...exchange, steps: joinSteps(parts) };
}

/** A tool's input is JSON, unless its store was damaged. */
function inputJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

function stepJson(step: AgentStep): object {
  if (step.kind !== "tool") return { kind: step.kind, atMs: step.at, text: step.text };
  const { kind, at, name, input, result, ok } = step;
  return { kind, atMs: at, name, input: input && inputJson(input.text), result: result?.text ?? null, ok };
}

/** Scripts get the state that the store has. */
function stateJson(state: TaskState): object {
  return state === "cut-off" ? { state: "in-progress", cutOff: true } : { state };
}

function attemptJson(attempt: TaskAttempt, transcript: Transcript | undefined): object {
  const { error, tokens } = attempt;
  return {
    attempt: attempt.attempt,
    ...stateJson(attempt.state),
    startedAtMs: attempt.startedAt,
    finishedAtMs: attempt.finishedAt,
    tokens,
    ...(error && { error: { code: error.code, message: error.message } }),
    ...(transcript && {
      prompt: transcript.prompt?.text ?? null,
      response: transcript.response?.text ?? null,
      model: attempt.model ?? transcript.model,
      steps: transcript.steps.map(stepJson),
    }),
  };
}

/** What a branch inherited is set apart, so that adding up its tasks gives what the branch itself cost. */
function taskJson(node: TaskNode, transcripts: Transcript[] | undefined): object {
  const { id, iteration, kind, state, seq, agent, subflow, run, ...task } = node.task as PlacedTask;
  const attempts = task.attempts.map((attempt, index) => attemptJson(attempt, transcripts?.[index]));
  const cost = { ms: node.ms, tokens: node.tokens, attempts };
  return {
    id,
    iteration,
    kind,
    ...stateJson(state),
    ...(seq !== null && { seq }),
    ...(agent !== null && { agent }),
    ...(subflow && { subflow: subflow.run }),
    ...(isInherited(node) ? { ms: 0, tokens: NO_TOKENS, attempts: [], inherited: { run, ...cost } } : cost),
  };
}

/** An id names the task in every round, and `id::2` in one. */
function tasksNamed(nodes: TaskNode[], name: string, run: string): TaskNode[] {
  const named = nodes.filter(({ task }) => {
    const { id, iteration } = task as Task;
    return [id, bareId(id), `${id}::${iteration}`].includes(name);
  });
  if (named.length > 0) return named;
  const ids = [...new Set(nodes.map((node) => bareId(node.name)))];
  const hint = say`It has ${listOf(ids)}, as ${command(`foldback tasks ${shellWord(run)}`)} shows.`;
  throw new FoldbackError(
    "TASK_NOT_FOUND",
    say`Run ${run} has no task "${name}". ${ids.length > 0 ? hint : "It has none."}`,
  );
}

/** A run's tasks. With `task`, only the tasks of that name, and with their transcripts. */
export const tasks = query({ ...RUN, task: z.optional(z.string()) }, async (context, { run, task: name }) => {
  const list = await taskList(context.reader, await context.replay(run));
  const lines = linesOf(taskTree(run, list.tasks)).map(({ node, depth }) => ({ node: nodeAsOf(node, null), depth }));
  const own = lines.map(({ node }) => node).filter((node) => node.task !== null && node.run === run);
  const chosen = name === undefined ? own : tasksNamed(own, name, run);
  const transcripts = new Map<string, Transcript[]>();
  for (const node of name === undefined ? [] : chosen) {
    const task = node.task as Task;
    const read = task.attempts.map((attempt) => readTranscript(context.reader, task, attempt));
    transcripts.set(taskName(task), await Promise.all(read));
  }
  const totals = totalsOf(run, list.tasks);
  const { discarded } = list;
  const entries = chosen.map((node) => ({ node, transcripts: transcripts.get(taskName(node.task as Task)) }));
  return {
    json: { run, ...totals, discarded, tasks: entries.map(({ node, transcripts }) => taskJson(node, transcripts)) },
    lines,
    entries,
    totals,
    discarded,
  };
});
