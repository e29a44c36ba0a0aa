import * as z from "zod/mini";
import type { MachineReport } from "../../analysis/machine-report.ts";
import type { LocatedFinding } from "../../lint/finding.ts";
import { runsToLintWith } from "../../runs/lineage.ts";
import { messageOf } from "../../values/error.ts";
import { chooseMachines } from "../choose-machine.ts";
import { prepare, file as reportFile } from "../page/file-queries.ts";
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

/** A file that won't load is among the `failures`, and the others are still linted. */
export const lint = query({ files: z.array(z.string()), ...ONLY_MACHINE }, async (context, { files, machine }) => {
  for (const file of files) void prepare.answer(context, { file });
  // Runs only add to what the lint can see, so it does without those that can't be listed.
  const { runs } = await context.reader.list().catch(() => ({ runs: [] }));
  const reports: MachineReport[] = [];
  const withoutMachine: string[] = [];
  const failures: string[] = [];
  for (const file of files) {
    try {
      const { machines } = await reportFile.answer(context, { file, runs: runsToLintWith(runs, file) });
      if (machines.length === 0) withoutMachine.push(file);
      reports.push(...machines);
    } catch (error) {
      failures.push(messageOf(error));
    }
  }
  const chosen = chooseMachines(reports, machine);
  const findings = distinct(chosen.flatMap((report) => report.findings));
  const machines = [...new Set(chosen.map(({ id }) => id))];
  return { json: { findings: findings.map(findingJson) }, findings, machines, withoutMachine, failures };
});
