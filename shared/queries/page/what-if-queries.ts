import * as z from "zod/mini";
import { checkedEdit } from "../../analysis/next-rows/checked-edit.ts";
import { nextRowsAt } from "../../analysis/next-rows/next-rows.ts";
import { taskResultsAt } from "../../analysis/next-rows/task-results.ts";
import { EDIT } from "../../runs/what-if.ts";
import { MOMENT, query, RUN } from "../query.ts";
import { taskList } from "../views/task-list.ts";

export const nextRows = query(MOMENT, async (context, address) => {
  const { replay, timeline, position } = await context.find(address);
  if (timeline) return nextRowsAt(replay, timeline, position);
  return taskResultsAt(replay, (await taskList(context.reader, replay)).tasks, position);
});

/** The edit as it would be stored. Fails where one of the workflow's schemas rejects it. */
export const checkEdit = query({ ...RUN, edit: EDIT }, async (context, { run, edit }) => {
  return checkedEdit(await context.replay(run), edit);
});

const CHANGE = z.object({ edit: EDIT, sample: z.optional(z.unknown()) });

/** The commands that take the real run back to a seq and, given a change, on from there. */
export const recipes = query({ ...RUN, seq: z.number(), change: z.optional(CHANGE) }, async (context, input) => {
  const replay = await context.replay(input.run);
  const commands = await replay.program.commands?.(replay, context.access);
  return { suggestions: (await commands?.recipes(input.seq, input.change)) ?? [], caveat: commands?.caveat };
});
