import type { Summary } from "../../../shared/replay/views/summary.ts";
import { describeOrigin, lineage } from "../../../shared/rows/lineage.ts";
import { inBatches } from "../batches.ts";
import { type CommonOptions, Session } from "../session.ts";
import { paint, table, write, writeJson } from "../terminal.ts";

export async function runs(options: CommonOptions): Promise<void> {
  const session = await Session.open(options);
  const branches = lineage((await session.runs()).toSorted((a, b) => b.createdAt - a.createdAt));
  const summaries = await inBatches(
    branches.map(({ run }) => run.id),
    "runs",
    (ids) => session.inspector.summaries(ids),
  );
  const machinesOf = (index: number): Summary["machines"] =>
    summaries[index].machines.filter(({ id }) => (options.machine ?? id) === id);
  if (options.json) {
    return writeJson({
      runs: branches.map(({ run: { id, label, workflow, status, rows, parent, origin } }, index) => ({
        ...{ id, label, workflow, status, rows, origin },
        parent: parent && {
          runId: parent.runId,
          frameNo: parent.frameNo,
          ...(parent.frameNo === null && { seq: parent.seq }),
        },
        machines: Object.fromEntries(
          machinesOf(index).map((machine) => [machine.id, { value: machine.value, status: machine.status }]),
        ),
        attention: summaries[index].attention,
      })),
    });
  }
  const rows = branches.map(({ run, depth }, index) => {
    const machines = machinesOf(index);
    const { attention } = summaries[index];
    const shownId = run.label !== null && run.id.length > 20 ? run.id.slice(0, 8) : run.id;
    return [
      `${depth > 0 ? `${"  ".repeat(Math.min(depth, 8) - 1)}└ ` : ""}${run.label === null ? run.id : `${run.label} (${shownId})`}`,
      paint("dim", run.workflow?.replace(/^.*\//, "") ?? ""),
      paint(run.status === "failed" ? "red" : undefined, run.awaitsResume ? "not resumed" : run.status),
      String(run.rows),
      machines.map(({ id, state }) => (machines.length > 1 ? `${id}: ${state}` : state)).join("; "),
      paint(attention ? "yellow" : "dim", [attention, describeOrigin(run)].filter(Boolean).join(", ")),
    ];
  });
  return write(
    table([["RUN", "WORKFLOW", "STATUS", "ROWS", "STATE", "NOTE"].map((name) => paint("bold", name)), ...rows]),
  );
}
