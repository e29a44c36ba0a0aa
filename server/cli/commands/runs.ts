import type { ListedRun } from "../../../shared/queries/commands/runs.ts";
import { describeOrigin } from "../../../shared/runs/lineage.ts";
import { type CommonOptions, Session, warnOfProblems } from "../session.ts";
import { type Piece, paint, table, write, writeJson } from "../terminal.ts";

const HEADINGS = ["RUN", "WORKFLOW", "STATUS", "ROWS", "STATE", "NOTE"];
const DEEPEST_INDENT = 8;

/** A labelled run's id is usually a UUID, of which the start is enough. */
function nameInTree({ run: { id, label }, depth }: ListedRun): string {
  const indent = depth > 0 ? `${"  ".repeat(Math.min(depth, DEEPEST_INDENT) - 1)}└ ` : "";
  if (label === null) return indent + id;
  return `${indent}${label} (${id.length > 20 ? id.slice(0, 8) : id})`;
}

function cellsOf(listed: ListedRun): Piece[] {
  const { run } = listed;
  const { machines, attention } = listed.summary;
  const states = machines.map(({ id, state }) => (machines.length > 1 ? `${id}: ${state}` : state));
  return [
    nameInTree(listed),
    paint("dim", run.workflow?.replace(/^.*\//, "") ?? ""),
    paint(run.status === "failed" ? "red" : undefined, run.awaitsResume ? "not resumed" : run.status),
    String(run.rows),
    states.join("; "),
    paint(attention ? "yellow" : "dim", [attention, describeOrigin(run)].filter(Boolean).join(", ")),
  ];
}

export async function runs(options: CommonOptions): Promise<void> {
  const { json, listed, problems } = await Session.open(options).queries.runs({ machine: options.machine });
  warnOfProblems(problems);
  if (options.json) return writeJson(json);
  return write(table([HEADINGS.map((name) => paint("bold", name)), ...listed.map(cellsOf)]));
}
