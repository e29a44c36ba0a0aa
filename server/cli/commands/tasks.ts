import {
  doerOf,
  stateWords,
  tokensText,
  totalsText,
  waitingFor,
} from "../../../shared/analysis/tasks/describe-task.ts";
import { inputText } from "../../../shared/analysis/tasks/join-steps.ts";
import type { TaskNode } from "../../../shared/analysis/tasks/node-as-of.ts";
import type { PlacedTask } from "../../../shared/analysis/tasks/placed-task.ts";
import { isInherited, type TreeLine } from "../../../shared/analysis/tasks/task-tree.ts";
import type { Transcript } from "../../../shared/queries/commands/tasks.ts";
import { bareId } from "../../../shared/runs/node-id.ts";
import { countTries, type Task, type TaskAttempt, type TaskState, taskName } from "../../../shared/runs/task.ts";
import type { AgentStep } from "../../../shared/runs/transcript.ts";
import { clockText, timeText } from "../../../shared/values/amounts.ts";
import { plural } from "../../../shared/values/preview.ts";
import { type CommonOptions, Session } from "../session.ts";
import { type Colour, line, type Piece, paint, table, write, writeJson } from "../terminal.ts";

const HEADINGS = ["TASK", "STATE", "BY", "TIME", "TOKENS", "ROW", "NOTE"];
const LONGEST_ERROR = 120;

function colourOf(state: TaskState): Colour | undefined {
  if (state === "finished") return "green";
  if (state === "failed" || state === "cut-off") return "red";
  return state === "in-progress" || state.startsWith("waiting-") ? "yellow" : "dim";
}

function noteOf(node: TaskNode, { attempts, subflow, state, run }: Task): string {
  const error = state === "failed" ? attempts.at(-1)?.error?.message.split("\n")[0] : undefined;
  const notes = [
    isInherited(node) && `inherited from ${run}`,
    waitingFor(node.task as Task, Date.now()),
    subflow && `run ${subflow.run}`,
    countTries({ attempts }) > 1 && plural(countTries({ attempts }), "attempt"),
    error && error.length > LONGEST_ERROR ? `${error.slice(0, LONGEST_ERROR)}…` : error,
  ];
  return notes.filter(Boolean).join("; ");
}

function cellsOf({ node, depth }: TreeLine<TaskNode>): Piece[] {
  const task = node.task as Partial<PlacedTask> & Task;
  const indent = "  ".repeat(depth);
  const counted = isInherited(node) ? "dim" : undefined;
  const cost = [paint(counted, node.ms > 0 ? timeText(node.ms) : ""), paint(counted, tokensText(node.tokens))];
  if (!task) return [paint("bold", indent + node.name), "", "", ...cost, "", paint("dim", node.note)];
  return [
    indent + (task.groups.some(({ kind }) => kind === "loop") ? bareId(task.id) : taskName(task)),
    paint(colourOf(task.state), stateWords(task.state)),
    doerOf(task),
    ...cost,
    String(task.seq ?? ""),
    paint("dim", noteOf(node, task)),
  ];
}

function indented(text: string, indent: string, colour?: Colour): string {
  const lines = text.trimEnd().split(/\r?\n/);
  return lines.map((each) => line(each && indent, paint(colour, each.replaceAll("\t", "  ")))).join("");
}

function stepText(step: AgentStep, startedAt: number): string {
  const clock = paint("dim", `    ${clockText(step.at - startedAt).padEnd(5)} `);
  const indent = " ".repeat(10);
  if (step.kind !== "tool") {
    const kind = step.kind === "said" || step.kind === "output" ? "" : `(${step.kind}) `;
    const [first, ...rest] = step.text.trim().split(/\r?\n/);
    return line(clock, kind, first) + (rest.length > 0 ? indented(rest.join("\n"), indent) : "");
  }
  const failed = step.ok === false;
  const call = line(clock, paint("bold", step.name), " ", inputText(step), paint("red", failed ? " (failed)" : ""));
  return step.result ? call + indented(step.result.text, `${indent}  `, failed ? "red" : "dim") : call;
}

function attemptHeading(task: Task, attempt: TaskAttempt, model: string | null): string {
  const { input, output } = attempt.tokens;
  const facts = [
    doerOf(task),
    model,
    timeText(attempt.until - attempt.startedAt),
    input + output > 0 && `${input.toLocaleString("en-US")} tokens in, ${output.toLocaleString("en-US")} out`,
  ];
  const name = paint("bold", `${taskName(task)}, attempt ${attempt.attempt}`);
  const state = paint(colourOf(attempt.state), stateWords(attempt.state));
  return line(name, ": ", state, paint("dim", ` · ${facts.filter(Boolean).join(" · ")}`));
}

async function writeSection(title: string, text: string | undefined, colour?: Colour): Promise<void> {
  if (text !== undefined) await write(line(paint("blue", `  ${title}`)) + indented(text, "    ", colour));
}

async function writeTranscripts(node: TaskNode, transcripts: Transcript[]): Promise<void> {
  const task = node.task as Task;
  if (task.attempts.length === 0) {
    await write(line(paint("bold", taskName(task)), `: ${stateWords(task.state)}, with no attempt on record`));
    await writeSection("Asked", task.decision?.question ?? undefined);
  }
  for (const [index, attempt] of task.attempts.entries()) {
    const { prompt, response, model, steps } = transcripts[index];
    await write((index > 0 ? "\n" : "") + attemptHeading(task, attempt, attempt.model ?? model));
    if (isInherited(node)) await write(line(paint("dim", `  Inherited from run ${task.run}`)));
    if (task.subflow) await write(line(paint("dim", `  Its tasks are in run ${task.subflow.run}`)));
    await writeSection("Asked", prompt?.text);
    if (steps.length > 0) await write(line(paint("blue", "  Did")));
    for (const step of steps) await write(stepText(step, attempt.startedAt));
    await writeSection("Answered", response?.text);
    await writeSection("Failed", attempt.error?.message, "red");
  }
}

export async function tasks(name: string, task: string | undefined, options: CommonOptions): Promise<void> {
  const session = Session.open(options);
  const { id: run } = await session.find(name);
  const { json, lines, entries, totals, discarded } = await session.queries.tasks({ run, task });
  if (options.json) return writeJson(json);
  if (task !== undefined) {
    for (const [index, { node, transcripts = [] }] of entries.entries()) {
      if (index > 0) await write("\n");
      await writeTranscripts(node, transcripts);
    }
    return;
  }
  if (lines.length === 0) return write(line(`Run ${run} has no tasks.`));
  await write(table([HEADINGS.map((heading) => paint("bold", heading)), ...lines.map(cellsOf)]));
  const rewound = tokensText(discarded) && `${tokensText(discarded)} more tokens in attempts that a rewind removed`;
  const summary = [totalsText(totals), rewound].filter(Boolean).join(" · ");
  if (summary) await write(`\n${line(summary)}`);
}
