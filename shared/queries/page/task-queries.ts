import * as z from "zod/mini";
import { withSubflows } from "../../analysis/tasks/task-tree.ts";
import { taskName } from "../../runs/task.ts";
import type { TextMatch } from "../../runs/transcript.ts";
import { query, RUN } from "../query.ts";
import { taskList } from "../views/task-list.ts";

/** Past these, the page shows the start of a text and says how much more there is. */
export const LONGEST_EXCHANGE = 200_000;
export const LONGEST_STEP = 20_000;

const USAGES_AT_ONCE = 200;
const ATTEMPT = { ...RUN, id: z.string(), iteration: z.int(), attempt: z.int() };

export const taskTable = query(RUN, async (context, { run }) => taskList(context.reader, await context.replay(run)));

/** The time and tokens of each of the runs that has made an attempt. */
export const usage = query({ runs: z.array(z.string()) }, async ({ reader }, { runs }) => {
  const found = [];
  for (let from = 0; from < runs.length; from += USAGES_AT_ONCE) {
    found.push(...(await reader.usage({ runs: runs.slice(from, from + USAGES_AT_ONCE) })));
  }
  return found;
});

export const exchange = query(ATTEMPT, ({ reader }, address) =>
  reader.exchange({ ...address, most: LONGEST_EXCHANGE }),
);

export const steps = query({ ...ATTEMPT, cursor: z.int() }, ({ reader }, address) =>
  reader.steps({ ...address, most: LONGEST_STEP }),
);

/** The prompts and answers that hold the text, those of inherited tasks and of subflows included. */
export const searchTasks = query({ ...RUN, text: z.string() }, async (context, { run, text }): Promise<TextMatch[]> => {
  const replay = await context.replay(run);
  const { tasks } = await (replay.record.run.hasFrames
    ? context.reader.tasks({ run: replay.scope.runId })
    : taskList(context.reader, replay));
  const attempted = withSubflows(tasks).filter(({ attempts }) => attempts.length > 0);
  const shown = new Set(attempted.map((task) => `${task.run} ${taskName(task)}`));
  const matches: TextMatch[] = [];
  for (const owner of new Set(attempted.map((task) => task.run))) {
    const found = await context.reader.matches({ run: owner, text });
    matches.push(...found.filter((match) => shown.has(`${owner} ${taskName(match)}`)));
  }
  return matches;
});
