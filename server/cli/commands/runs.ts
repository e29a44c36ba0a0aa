import { tokensText } from "../../../shared/analysis/tasks/describe-task.ts";
import { type ListedRun, runsJson } from "../../../shared/queries/views/listed-runs.ts";
import { describeOrigin, statusText } from "../../../shared/runs/lineage.ts";
import { timeText } from "../../../shared/values/amounts.ts";
import { listOf, textOf } from "../../../shared/values/sentence.ts";
import { type CommonOptions, Session, warnOfProblems } from "../session.ts";
import { type Piece, paint, table, warn, write, writeJson } from "../terminal.ts";
import { uncertainLines } from "../uncertain.ts";

const HEADINGS = ["RUN", "WORKFLOW", "STATUS", "ROWS", "TIME", "TOKENS", "STATE", "NOTE"];
const DEEPEST_INDENT = 8;

/** A labelled run's id is usually a UUID, of which the start is enough. */
function nameInTree({ run: { id, label }, depth }: ListedRun): string {
  const indent = depth > 0 ? `${"  ".repeat(Math.min(depth, DEEPEST_INDENT) - 1)}└ ` : "";
  if (label === null) return indent + id;
  return `${indent}${label} (${id.length > 20 ? id.slice(0, 8) : id})`;
}

function cellsOf(listed: ListedRun): Piece[] {
  const { run, usage, machines, attention } = listed;
  const states = machines?.map(({ id, state, uncertain }) => {
    const marked = uncertain ? `${state} (uncertain)` : state;
    return machines.length > 1 ? `${id}: ${marked}` : marked;
  });
  return [
    nameInTree(listed),
    paint("dim", run.workflow?.replace(/^.*\//, "") ?? ""),
    paint(run.status === "failed" ? "red" : undefined, statusText(run)),
    String(run.rows),
    usage?.ms ? timeText(usage.ms) : "",
    usage ? tokensText(usage.tokens) : "",
    states?.join("; ") ?? paint("dim", "(not folded)"),
    paint(attention ? "yellow" : "dim", [attention, describeOrigin(run)].filter(Boolean).join(", ")),
  ];
}

/** The shell has taken the quotes off `state:"in review"`. */
function requoted(word: string): string {
  return word.replace(/^state:([^:"]* [^:"]*)$/, 'state:"$1"');
}

export function filterOf(words: string[]): string {
  return words.map(requoted).join(" ").trim();
}

export function runTable(listed: ListedRun[]): string {
  return table([HEADINGS.map((name) => paint("bold", name)), ...listed.map(cellsOf)]);
}

function reasonsOf(listed: ListedRun[]): string[] {
  return [...new Set(listed.flatMap(({ machines = [] }) => machines.flatMap(({ uncertain = [] }) => uncertain)))];
}

function warnOfUnfolded(ids: string[], filter: string): void {
  const names = textOf(listOf(ids, "and", 3));
  const consequence = filter === "" ? "" : ", so the filter could not see their states";
  warn(`Too long to fold for a list${consequence}: ${names}. Add --wait to fold them.`);
}

export async function runs(words: string[], options: CommonOptions & { wait?: boolean }): Promise<void> {
  const filter = filterOf(words);
  const { machine, wait } = options;
  const { listed, unfolded, problems } = await Session.open(options).queries.runs({ machine, filter, wait });
  warnOfProblems(problems);
  if (options.json) await writeJson(runsJson(listed, unfolded));
  else if (listed.length === 0 && filter !== "") warn(`No run fits the filter ${filter}`);
  else await write(runTable(listed) + uncertainLines(reasonsOf(listed)));
  if (unfolded.length > 0) warnOfUnfolded(unfolded, filter);
}
