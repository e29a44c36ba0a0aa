import type { Segment } from "../../../shared/analysis/compare/align-rows.ts";
import type { Queries } from "../../../shared/queries/catalogue.ts";
import type { MachineAddress } from "../../../shared/queries/query.ts";
import { looksAlike, type RowLine } from "../../../shared/queries/views/row-line.ts";
import { runName } from "../../../shared/runs/lineage.ts";
import type { Change } from "../../../shared/values/changes.ts";
import { changesText } from "../changes-text.ts";
import { type CommonOptions, Session } from "../session.ts";
import { line, type Piece, paint, table, WIDEST_COLUMN, write, writeJson } from "../terminal.ts";
import { uncertainMachines } from "../uncertain.ts";

const MOST_ROWS = 40;

/** `difference` is what tells its payload from that of the row that faces it. */
function cell(row: RowLine | undefined, facing: RowLine | undefined, difference: string | undefined): string {
  if (!row) return "";
  const fate = row.fate ? `(${row.fate})` : row.payload;
  const effect = row.fate === "moved" ? `→ ${row.state}` : fate;
  const text = `${row.seq} ${row.kind} ${row.name} ${looksAlike(row, facing) ? difference || row.payload : effect}`;
  return text.length > WIDEST_COLUMN ? `${text.slice(0, WIDEST_COLUMN - 1)}…` : text;
}

/** The rows that differ, side by side. Those that are shared, or too many, are counted. */
async function facingRows(queries: Queries, [sideA, sideB]: MachineAddress[], segments: Segment[]): Promise<Piece[][]> {
  const rows: Piece[][] = [];
  for (const { same, count, a, b } of segments) {
    const shown = same ? 0 : Math.max(0, Math.min(count, MOST_ROWS - rows.length));
    const linesOf = (side: MachineAddress, start: number): Promise<RowLine[]> => {
      const indexes = start < 0 ? [] : Array.from({ length: shown }, (_, offset) => start + offset);
      return queries.lines({ ...side, indexes, payloads: true });
    };
    const [left, right] = await Promise.all([linesOf(sideA, a), linesOf(sideB, b)]);
    const pairs = left.slice(0, right.length).map((_, offset) => ({ a: a + offset, b: b + offset }));
    const differing = await queries.comparePairs({ a: sideA.run, b: sideB.run, pairs });
    for (let offset = 0; offset < shown; offset++) {
      const inA = cell(left[offset], right[offset], differing[offset]?.a);
      rows.push([inA, cell(right[offset], left[offset], differing[offset]?.b)]);
    }
    if (shown < count) rows.push([paint("dim", `… ${count - shown} ${same ? "shared" : "more"}`)]);
    if (rows.length > MOST_ROWS) break;
  }
  return rows;
}

export async function diff(first: string, second: string, options: CommonOptions): Promise<void> {
  const session = Session.open(options);
  const { queries } = session;
  const a = await session.find(first);
  const b = await session.find(second);
  const { json, segments, input, firstPayloads, ends, sides } = await queries.diff({
    a: a.id,
    b: b.id,
    machine: options.machine,
  });
  if (options.json) return writeJson(json);

  const names = [paint("blue", `A ${runName(a)}`), paint("magenta", `B ${runName(b)}`)];
  const section = (title: string, changes: Change[]): string => changesText(title, names, changes);
  const rows = await facingRows(queries, sides, segments);
  const contexts = ends.map(({ id, context }) => section(`context of ${id}, at the ends`, context));
  const doubts = uncertainMachines(json.uncertain?.a, "A") + uncertainMachines(json.uncertain?.b, "B");
  const payloads = firstPayloads ? section(`payload of row ${firstPayloads.seq}`, firstPayloads.changes) : "";
  const sections = [payloads, section("input", input), ...contexts];
  return write(line(json.message) + doubts + line() + table([names, ...rows]) + sections.join(""));
}
