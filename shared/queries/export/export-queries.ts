import * as z from "zod/mini";
import { sayMaking } from "../../analysis/say-making.ts";
import type { Chart } from "../../machine/chart.ts";
import { chartOf } from "../../machine/chart-of.ts";
import { isLoadFailure } from "../../replay/run-error.ts";
import { errorOf } from "../../values/error.ts";
import { keep } from "../../values/kept.ts";
import { textOf } from "../../values/sentence.ts";
import { chooseMachines } from "../choose-machine.ts";
import type { QueryContext } from "../context.ts";
import { checkRun, doubts, findings, history } from "../page/run-queries.ts";
import { taskTable } from "../page/task-queries.ts";
import { ONLY_MACHINE, query, RUN } from "../query.ts";
import { readReportedTasks } from "./report-tasks.ts";
import { refuseLongReport, writeReport } from "./write-report.ts";

export interface NamedChart {
  id: string;
  chart: Chart;
  /** Says so where the chart may lack parts. */
  note?: string;
}

async function chartsOfRun(context: QueryContext, run: string): Promise<NamedChart[]> {
  const replay = await context.replay(run);
  const error = replay.error();
  if (error && isLoadFailure(error)) throw errorOf(error);
  return [...replay.timelines.values()].map((timeline) => ({ id: timeline.id, chart: timeline.chart }));
}

async function chartsOfFile({ files }: QueryContext, file: string): Promise<NamedChart[]> {
  const loaded = await files.load(file);
  return (await loaded.drawableMachines()).map(({ fold: { id, machine } }) => {
    const making = loaded.host.lifted.makingOf(machine);
    return { id, chart: chartOf(machine), note: making?.isPartial ? textOf(sayMaking(making)) : undefined };
  });
}

/** The machines of a run or of a file, as plain data. */
export const charts = query(
  { of: z.union([z.object(RUN), z.object({ file: z.string() })]), ...ONLY_MACHINE },
  async (context, { of, machine }) => {
    const all = "run" in of ? await chartsOfRun(context, of.run) : await chartsOfFile(context, of.file);
    return chooseMachines(all, machine);
  },
);

/** The record with the decoded input and rows, for an export. */
export const content = query(RUN, async (context, { run }) => {
  const { record, scope, rows } = await context.replay(run);
  if (record.run.hasStates) {
    // Stubs, links and instances would lose their classes on the way out of the worker.
    return { record, input: keep(scope.input), rows: rows.map((row) => ({ ...row, payload: keep(row.payload) })) };
  }
  return { record, input: scope.input, rows, unsequenced: scope.unsequenced };
});

/** A `Report` as JSON text. `paths` are absolute paths to leave out of it. */
export const report = query(
  { ...RUN, project: z.string(), paths: z.array(z.string()), keepSecrets: z.boolean() },
  async (context, { run, ...options }) => {
    const held = await context.runs.get(run);
    refuseLongReport(held.replay.record.run.rows);
    const answers = {
      history: await history.answer(context, { run }),
      findings: await findings.answer(context, { run }),
      check: await checkRun.answer(context, { run }),
      doubts: await doubts.answer(context, { run }),
      tasks: await readReportedTasks(context.reader, await taskTable.answer(context, { run })),
    };
    const locator = await held.replay.file?.locator();
    return writeReport(held.replay, { ...options, answers, locator, runHistory: await held.history() });
  },
);
