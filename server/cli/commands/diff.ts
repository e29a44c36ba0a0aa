import { refuseUnknownMachine } from "../../../shared/replay/unknown-machine.ts";
import { looksAlike, type RowLine } from "../../../shared/replay/views/row-line.ts";
import { runName } from "../../../shared/rows/lineage.ts";
import { type CommonOptions, Session } from "../session.ts";
import { line, type Piece, paint, table, WIDEST_COLUMN, write, writeJson } from "../terminal.ts";
import { refuseUnloaded } from "./state.ts";

const MOST_ROWS = 40;

function cell(row: RowLine | undefined, facing: RowLine | undefined): string {
  if (!row) return "";
  const effect = row.fate === "moved" ? `→ ${row.state}` : `(${row.fate ?? "no fate"})`;
  const text = `${row.seq} ${row.kind} ${row.name} ${looksAlike(row, facing) ? row.payload : effect}`;
  return text.length > WIDEST_COLUMN ? `${text.slice(0, WIDEST_COLUMN - 1)}…` : text;
}

export async function diff(first: string, second: string, options: CommonOptions): Promise<void> {
  const session = await Session.open(options);
  const { inspector } = session;
  const [a, b] = [await session.find(first), await session.find(second)];
  const { firstDifferentRow, machines: all, input, message, segments, errors } = await inspector.compare(a.id, b.id);
  errors.forEach(refuseUnloaded);
  refuseUnknownMachine(Object.keys(all), options.machine);
  const machines = Object.fromEntries(Object.entries(all).filter(([id]) => (options.machine ?? id) === id));
  if (options.json) return writeJson({ a: a.id, b: b.id, message, firstDifferentRow, machines, input });

  const [nameA, nameB] = [paint("blue", `A ${runName(a)}`), paint("magenta", `B ${runName(b)}`)];
  const [machine] = Object.keys(machines);
  const rows: Piece[][] = [];
  for (const { same, count, ...from } of segments) {
    const shown = same ? 0 : Math.max(0, Math.min(count, MOST_ROWS - rows.length));
    const linesFrom = (run: string, start: number): Promise<RowLine[]> =>
      inspector.lines(
        { run, machine },
        Array.from({ length: start < 0 ? 0 : shown }, (_, offset) => start + offset),
        true,
      );
    const [left, right] = await Promise.all([linesFrom(a.id, from.a), linesFrom(b.id, from.b)]);
    for (let offset = 0; offset < shown; offset++)
      rows.push([cell(left[offset], right[offset]), cell(right[offset], left[offset])]);
    if (shown < count) rows.push([paint("dim", `… ${count - shown} ${same ? "shared" : "more"}`)]);
    if (rows.length > MOST_ROWS) break;
  }
  let output = line(message) + line() + table([[nameA, nameB], ...rows]);
  const sections: [string, typeof input][] = [["input", input]];
  for (const id of Object.keys(machines)) {
    const { context } = await inspector.compareAt({ run: a.id, machine: id }, { run: b.id, machine: id });
    sections.push([`context of ${id}, at the ends`, context]);
  }
  for (const [title, changes] of sections.filter(([, each]) => each.length > 0)) {
    output +=
      line() +
      table([[paint("bold", title), nameA, nameB], ...changes.map((change) => [change.path, change.a, change.b])]);
  }
  return write(output);
}
