import * as z from "zod/mini";
import { nextRowsAt, type RehearsedNextRow } from "../../analysis/next-rows/next-rows.ts";
import { rowForEvent } from "../../analysis/next-rows/row-for-event.ts";
import { startOfSimulation } from "../../analysis/next-rows/simulation-start.ts";
import { taskResultsAt } from "../../analysis/next-rows/task-results.ts";
import { checkedEdit } from "../../analysis/what-if/checked-edit.ts";
import { refuseFailingEdit, refuseFailingStart } from "../../analysis/what-if/refuse-failure.ts";
import { sameKey } from "../../runs/row.ts";
import { EDIT } from "../../runs/what-if.ts";
import { FoldbackError } from "../../values/error.ts";
import { MOMENT, query, RUN } from "../query.ts";
import { taskList } from "../views/task-list.ts";

export const nextRows = query(MOMENT, async (context, address) => {
  const { replay, timeline, position } = await context.find(address);
  const offered = timeline
    ? nextRowsAt(replay, timeline, position)
    : taskResultsAt(replay, (await taskList(context.reader, replay)).tasks, position);
  return offered.map((next): RehearsedNextRow => {
    const { row } = next;
    const outputs = row.kind === "output" ? replay.scope.log.outputsOf(row.table, row.nodeId) : [];
    const replaced = outputs.find((output) => sameKey(output, row));
    return replaced ? { ...next, replaces: replaced.seq } : next;
  });
});

/** Which of `nextRows` gives an event that the machine handles, or why none does. */
export const nextRowFor = query({ ...MOMENT, event: z.string() }, async (context, { event, ...address }) => {
  const { replay, timeline, position } = await context.find(address);
  if (!timeline) throw new FoldbackError("MACHINE_NOT_FOUND", `Run ${address.run} has no machine to take ${event}.`);
  return rowForEvent(replay, timeline, position, event);
});

/** The edit as it would be stored. Fails where a schema rejects it or drops a part of it. */
export const checkEdit = query({ ...RUN, edit: EDIT }, async (context, { run, edit }) =>
  checkedEdit(await context.replay(run), edit),
);

/** Fails where the fold fails on the edit, which a simulation must not keep. */
export const checkMove = query({ ...RUN, edit: EDIT }, (context, { run, edit }) =>
  refuseFailingEdit(context, run, edit),
);

const MACHINE_OF_FILE = { file: z.string(), machine: z.string() };

export const simulationStart = query(MACHINE_OF_FILE, async ({ files }, { file, machine }) => {
  const loaded = await files.load(file);
  const definition = loaded.machines().find(({ fold }) => fold.id === machine);
  if (!definition) throw new FoldbackError("MACHINE_NOT_FOUND", `${file} has no machine "${machine}" to simulate.`);
  return startOfSimulation(loaded, definition);
});

/** Fails where the machine would not start. */
export const checkSimulation = query(
  { ...MACHINE_OF_FILE, holdsEvents: z.boolean(), input: z.unknown() },
  ({ files }, simulation) => refuseFailingStart(files, simulation),
);

const CHANGE = z.object({ edit: EDIT, sample: z.optional(z.unknown()) });

/** The commands that take the real run back to a seq and, given a change, on from there. */
export const recipes = query({ ...RUN, seq: z.number(), change: z.optional(CHANGE) }, async (context, input) => {
  const replay = await context.replay(input.run);
  const commands = await replay.program.commands?.(replay, context.access);
  return { suggestions: (await commands?.recipes(input.seq, input.change)) ?? [], caveat: commands?.caveat };
});

/** The command that forks the real run at a seq, or rewinds it to there. `frame` is one of those that hold that row. */
export const goBack = query(
  { ...RUN, way: z.enum(["fork", "rewind"]), seq: z.number(), frame: z.optional(z.number()) },
  async (context, { run, way, seq, frame }) => {
    const replay = await context.replay(run);
    const commands = await replay.program.commands?.(replay, context.access);
    return { suggestions: commands ? [await commands.goBack(way, seq, frame)] : [], caveat: commands?.caveat };
  },
);
