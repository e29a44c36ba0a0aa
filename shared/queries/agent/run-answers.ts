// The commands about one run or two, as an agent asks them.
import * as z from "zod/mini";
import { changesIn } from "../../analysis/what-if/asked-change.ts";
import type { Replay } from "../../replay/replay.ts";
import { isLoadFailure, type RunError } from "../../replay/run-error.ts";
import { bareId } from "../../runs/node-id.ts";
import { ABSENT, childOf, entriesOf, formatPath, type Path } from "../../values/entries.ts";
import { errorOf, FoldbackError } from "../../values/error.ts";
import { listOf, textOf } from "../../values/sentence.ts";
import { diff, diffReport } from "../commands/diff.ts";
import { type MachineState, state } from "../commands/state.ts";
import { tasks } from "../commands/tasks.ts";
import { type TraceBookmark, tracePiece } from "../commands/trace.ts";
import { positionsIn, TRACED } from "../commands/trace-range.ts";
import { whatIf, whatIfChoices, whatIfReport } from "../commands/what-if.ts";
import { why, whyReport } from "../commands/why.ts";
import { MASKED } from "../export/censor.ts";
import { taskList } from "../views/task-list.ts";
import { type AnswerSources, agentQuery } from "./agent-query.ts";

const MOST_KEYS_NAMED = 20;

/** The run and the machine that a question names, by their ids. */
async function addressOf(
  sources: AnswerSources,
  { run, machine }: { run: string; machine?: string },
): Promise<{ replay: Replay; run: string; machine: string | undefined }> {
  const replay = await sources.open(run);
  return { replay, run: replay.scope.runId, machine: sources.machineNamed(machine, replay) };
}

export const agentWhy = agentQuery(why.input.shape, async (context, input, sources) => {
  const { json, findings } = await whyReport(context, await addressOf(sources, input), sources.mask);
  await sources.quote(findings.flatMap(({ subflow }) => subflow ?? []));
  return json;
});

/** The part of a masked context at the path, or why there is none. */
function partAt(context: unknown, path: Path): { part: unknown } | { problem: string } {
  let part = context;
  for (const [depth, key] of path.entries()) {
    if (part === MASKED) break;
    const child = childOf(part, key);
    if (child === ABSENT) {
      const keys = entriesOf(part).map(([each]) => String(each));
      const has = keys.length > 0 ? textOf(listOf(keys, "and", MOST_KEYS_NAMED)) : "no keys";
      return { problem: `${formatPath(path.slice(0, depth), "context")} has no "${key}". It has ${has}.` };
    }
    part = child;
  }
  return { part };
}

/** The machines whose contexts have the path, each with `part` in place of its context. */
function narrowed(machines: Record<string, MachineState>, path: Path, { censor }: AnswerSources): object {
  for (const { context } of Object.values(machines)) censor.learn(context);
  const parts = Object.entries(machines).map(([id, { context, ...rest }]) => {
    return { id, rest, found: partAt(censor.value(context), path) };
  });
  const having = parts.flatMap(({ id, rest, found }) =>
    "part" in found ? [[id, { ...rest, context: found.part }]] : [],
  );
  const [first] = parts;
  if (having.length > 0 || !first || "part" in first.found) return Object.fromEntries(having);
  throw new FoldbackError("NOT_FOUND", `In ${first.id}, ${first.found.problem}`);
}

/** Without its workflow a run has no states, and that must not pass for a run without machines. */
function refuseUnloaded(error: RunError | undefined): void {
  if (error && isLoadFailure(error)) throw errorOf(error);
}

const PATH = z.array(z.union([z.string(), z.number()]));

/** With `path`, each machine's `context` is only that part of it. */
export const agentState = agentQuery(
  { ...state.input.shape, path: z.optional(PATH) },
  async (context, input, sources) => {
    const { path, seq, frame } = input;
    if (seq !== undefined && frame !== undefined)
      throw new FoldbackError("BAD_REQUEST", "Give a row or a frame, not both.");
    const { json } = await state.answer(context, { ...input, ...(await addressOf(sources, input)) });
    refuseUnloaded(json.error);
    return path ? { ...json, path, machines: narrowed(json.machines, path, sources) } : json;
  },
);

/** At most `limit` rows, with changes only. `nextFrom` is the seq of the first row of the range that is left for later. */
export const agentTrace = agentQuery({ ...TRACED, limit: z.number() }, async (context, input, sources) => {
  const { replay, run, machine } = await addressOf(sources, input);
  const [first, last] = positionsIn(replay, input);
  const end = Math.max(first, 1) + input.limit - 1;
  const nextFrom = end < last ? replay.seqAt(end + 1) : undefined;
  const wanted = { run, machine, from: input.from, to: end < last ? replay.seqAt(end) : input.to, changes: true };
  const mask = sources.censor.masker();
  let text = "";
  let bookmark: TraceBookmark | undefined;
  do {
    const piece = await tracePiece(context, { ...wanted, bookmark }, mask);
    text += piece.text;
    bookmark = piece.next;
  } while (bookmark);
  const { rows, machines, error } = JSON.parse(text);
  const shown = Object.entries<unknown[]>(machines).filter(([, states]) => states.length > 0);
  return { run, lastSeq: replay.scope.log.top, nextFrom, error, rows, machines: Object.fromEntries(shown) };
});

export const agentTasks = agentQuery(tasks.input.shape, async (context, input, sources) => {
  const { replay, run } = await addressOf(sources, input);
  const listed = input.task?.includes(MASKED) ? (await taskList(context.reader, replay)).tasks : [];
  const names = listed.flatMap(({ id, iteration }) => [id, bareId(id), `${id}::${iteration}`]);
  const task = names.find((name) => sources.censor.text(name) === input.task) ?? input.task;
  return (await tasks.answer(context, { run, task })).json;
});

export const agentDiff = agentQuery(diff.input.shape, async (context, input, sources) => {
  const a = await sources.open(input.a);
  const b = await sources.open(input.b);
  const machine = sources.machineNamed(input.machine, a, b);
  return (await diffReport(context, { a: a.scope.runId, b: b.scope.runId, machine }, sources.mask)).json;
});

/** Without a change, the rows that could be added. */
export const agentWhatIf = agentQuery(whatIf.input.shape, async (context, input, sources) => {
  const question = { ...input, ...(await addressOf(sources, input)) };
  const isChange = changesIn(input).length > 0 || input.payload !== undefined;
  if (!isChange) return (await whatIfChoices.answer(context, question)).json;
  if (JSON.stringify([input.payload, input.input]).includes(MASKED)) {
    const problem = `${MASKED} stands for a masked secret, and would be taken as text. Put a made-up value in its place.`;
    throw new FoldbackError("BAD_REQUEST", problem);
  }
  return (await whatIfReport(context, question, sources.maskOf)).json;
});
