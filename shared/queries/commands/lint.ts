import * as z from "zod/mini";
import type { MachineReport } from "../../analysis/machine-report.ts";
import { sayMaking } from "../../analysis/say-making.ts";
import type { LocatedFinding } from "../../lint/finding.ts";
import { runsToLintWith } from "../../runs/lineage.ts";
import { messageOf } from "../../values/error.ts";
import { textOf } from "../../values/sentence.ts";
import { chooseMachines } from "../choose-machine.ts";
import { DURABLE, prepare, file as reportFile } from "../page/file-queries.ts";
import { ONLY_MACHINE, query } from "../query.ts";

/** A machine that several workflows import has its findings once. */
function distinct(findings: LocatedFinding[]): LocatedFinding[] {
  const keyOf = ({ file, line, state, place, message }: LocatedFinding): string =>
    JSON.stringify([file, line, state, place, message]);
  return [...new Map(findings.map((finding) => [keyOf(finding), finding])).values()];
}

function findingJson({ place: _place, excerpt: _excerpt, ...finding }: LocatedFinding): object {
  return finding;
}

const INPUT = { files: z.array(z.string()), ...DURABLE, ...ONLY_MACHINE };

/** A file that won't load is among the `failures`, and the others are still linted. */
export const lint = query(INPUT, async (context, { files, machine, durable }) => {
  for (const file of files) void prepare.answer(context, { file });
  // Runs only add to what the lint can see, so it does without those that can't be listed.
  const { runs } = await context.reader.list().catch(() => ({ runs: [] }));
  const reports: MachineReport[] = [];
  const withoutMachine: string[] = [];
  const failures: string[] = [];
  for (const file of files) {
    try {
      const { machines } = await reportFile.answer(context, { file, durable, runs: runsToLintWith(runs, file) });
      if (machines.length === 0) withoutMachine.push(file);
      reports.push(...machines);
    } catch (error) {
      failures.push(messageOf(error));
    }
  }
  const chosen = chooseMachines(reports, machine);
  const findings = distinct(chosen.flatMap((report) => report.findings));
  const machines = [...new Set(chosen.map(({ id }) => id))];
  const notes = chosen.flatMap(({ id, making }) => (making?.isPartial ? [`${id}: ${textOf(sayMaking(making))}`] : []));
  return { notes, json: { findings: findings.map(findingJson) }, findings, machines, withoutMachine, failures };
});
