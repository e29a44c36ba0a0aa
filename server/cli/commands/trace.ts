import { uncertainAt } from "../../../shared/analysis/uncertain-at.ts";
import type { Doubts } from "../../../shared/analysis/uncertainty.ts";
import type { Queries } from "../../../shared/queries/catalogue.ts";
import { chooseMachines } from "../../../shared/queries/choose-machine.ts";
import type { SeqRange, TraceBookmark } from "../../../shared/queries/commands/trace.ts";
import type { RowLine } from "../../../shared/queries/views/row-line.ts";
import type { RunView } from "../../../shared/queries/views/run-view.ts";
import type { Fate } from "../../../shared/replay/fate.ts";
import type { PositionRange } from "../../../shared/replay/machine-timeline.ts";
import type { RunError } from "../../../shared/replay/run-error.ts";
import { errorLine, NO_MACHINE, refuseUnloaded } from "../run-errors.ts";
import { type CommonOptions, Session } from "../session.ts";
import { type Colour, line, type Piece, paint, printableJson, table, warn, write } from "../terminal.ts";
import { uncertainLines } from "../uncertain.ts";

const LINES_AT_ONCE = 2000;
const ROW_HEADINGS = ["SEQ", "KIND", "NAME", "PAYLOAD"];
const MACHINE_HEADINGS = ["SEQ", "KIND", "NAME", "EVENT", "FATE", "STATE", "WHAT HAPPENED"];

const SYSTEM_HEADINGS = ["SEQ", "FROM", "TO", "EVENT", "FATE", "STATE", "WHAT HAPPENED"];

const FATE_COLOURS: Record<Fate, Colour> = {
  failed: "red",
  moved: "green",
  updated: "blue",
  blocked: "yellow",
  ignored: "yellow",
  late: "yellow",
  invalid: "red",
  skipped: "dim",
  unread: "dim",
};

interface TraceOptions extends CommonOptions, SeqRange {
  changes?: boolean;
}

interface TraceEnd {
  error: RunError | null | undefined;
  hasMachine: boolean;
}

/** At least one page. The next is asked for before this one is handed over, so that both threads work. */
async function* pagesOf<Bookmark, Page extends { next: Bookmark | undefined }>(
  ask: (bookmark: Bookmark | undefined) => Promise<Page>,
): AsyncGenerator<Page> {
  let asked: Promise<Page> | undefined = ask(undefined);
  while (asked) {
    const page: Page = await asked;
    asked = page.next === undefined ? undefined : ask(page.next);
    yield page;
  }
}

async function writeAsJson(queries: Queries, run: string, options: TraceOptions): Promise<TraceEnd> {
  const { machine, from, to, changes } = options;
  const wanted = { run, machine, from, to, changes };
  let end!: TraceEnd;
  for await (const piece of pagesOf((bookmark?: TraceBookmark) => queries.trace({ ...wanted, bookmark }))) {
    await write(printableJson(piece.text));
    end = piece;
  }
  await write("\n");
  return end;
}

function cellsOf(row: RowLine, withMachine: boolean): Piece[] {
  const { seq, kind, name, actor, sender, events, fate, state, brief, breach } = row;
  const happened = [brief, breach].filter(Boolean).join("; ");
  const effect = withMachine ? [events, paint(fate ? FATE_COLOURS[fate] : undefined, fate ?? ""), state] : [];
  const source = actor === undefined ? [kind, name] : [sender ?? "outside", actor];
  return [String(seq), ...source, ...effect, happened];
}

/** One table of the text trace. */
interface TraceTable {
  machine: string | null;
  headings: string[];
  /** Those of the rows that it lists. */
  indexes: number[];
  showsStart: boolean;
}

/** The headings and, for a machine that is there from the start, its state then. */
async function tableHead(queries: Queries, run: string, wanted: TraceTable): Promise<Piece[][]> {
  const { machine, headings, showsStart } = wanted;
  const head = headings.map((name) => paint("bold", name));
  if (machine === null || !showsStart) return [head];
  const start = (await queries.state({ run, machine, seq: -1 })).text[machine];
  return start ? [head, ["-1", "start", "", "", "", start.state]] : [head];
}

async function writeTable(queries: Queries, run: string, wanted: TraceTable): Promise<void> {
  const { machine, indexes } = wanted;
  let head = await tableHead(queries, run, wanted);
  const widths: number[] = [];
  const pages = pagesOf(async (from: number = 0) => {
    const next = from + LINES_AT_ONCE;
    const lines = await queries.lines({ run, machine, indexes: indexes.slice(from, next) });
    return { lines, next: next < indexes.length ? next : undefined };
  });
  for await (const { lines } of pages) {
    await write(table([...head, ...lines.map((row) => cellsOf(row, machine !== null))], widths));
    head = [];
  }
}

/** A recording has one table, with all its actors' rows or with the named one's. Any other run has one for each machine. */
function tablesOf(
  { machines, system, seqs }: RunView,
  wanted: string | undefined,
  [first, last]: PositionRange,
): TraceTable[] {
  const showsStart = first === 0;
  const all = [...seqs.keys()].slice(Math.max(first - 1, 0), last);
  if (system && wanted !== undefined) {
    const number = system.actors.findIndex(({ address }) => address === wanted);
    const indexes = all.filter((index) => system.receivers[index] === number);
    return [{ machine: wanted, headings: SYSTEM_HEADINGS, indexes, showsStart }];
  }
  const headings = system ? SYSTEM_HEADINGS : MACHINE_HEADINGS;
  const tables = chooseMachines(machines, wanted).map(({ id }) => ({
    machine: id,
    headings,
    indexes: all,
    showsStart,
  }));
  return tables.length > 0 ? tables : [{ machine: null, headings: ROW_HEADINGS, indexes: all, showsStart }];
}

/** Why any of a machine's states is uncertain. */
function reasonsOver([first, last]: PositionRange, doubts: Doubts, machine: string | null): string[] {
  if (machine === null || !Object.hasOwn(doubts, machine)) return [];
  const positions = Array.from({ length: last - first + 1 }, (_, index) => first + index);
  return [...new Set(positions.flatMap((position) => uncertainAt(doubts, machine, position) ?? []))];
}

async function writeAsText(queries: Queries, run: string, { machine, from, to }: TraceOptions): Promise<TraceEnd> {
  const view = await queries.open({ run });
  const { positions, error } = await queries.traceRange({ run, from, to });
  const tables = tablesOf(view, machine, positions);
  const hasMachine = tables[0].machine !== null;
  const doubts = await queries.doubts({ run });
  for (const [index, wanted] of tables.entries()) {
    if (index > 0) await write(line());
    if (tables.length > 1) await write(line(paint("bold", `machine ${wanted.machine}`)));
    await writeTable(queries, run, wanted);
    await write(uncertainLines(reasonsOver(positions, doubts, wanted.machine)));
  }
  // An error that kept the file from loading ends the command, and is printed then.
  if (error && (error.seq !== undefined || hasMachine)) await write(line() + errorLine(error));
  return { error, hasMachine };
}

export async function trace(name: string, options: TraceOptions): Promise<void> {
  const session = Session.open(options);
  const { id } = await session.find(name);
  const writeTrace = options.json ? writeAsJson : writeAsText;
  const { error, hasMachine } = await writeTrace(session.queries, id, options);
  refuseUnloaded(error);
  if (!hasMachine && !error) warn(`foldback: ${NO_MACHINE}`);
}
