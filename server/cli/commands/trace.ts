import type { Queries } from "../../../shared/queries/catalogue.ts";
import type { TraceBookmark } from "../../../shared/queries/commands/trace.ts";
import type { Traced } from "../../../shared/queries/commands/trace-range.ts";
import type { TraceTable } from "../../../shared/queries/commands/trace-text.ts";
import type { RowLine } from "../../../shared/queries/views/row-line.ts";
import type { Fate } from "../../../shared/replay/fate.ts";
import { isLoadFailure, type RunError } from "../../../shared/replay/run-error.ts";
import { type Sentence, textOf } from "../../../shared/values/sentence.ts";
import { errorLine, refuseUnloaded } from "../run-errors.ts";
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

interface TraceOptions extends CommonOptions {
  from?: number;
  to?: number;
  changes?: boolean;
}

interface TraceEnd {
  error: RunError | undefined;
  noMachine: Sentence | undefined;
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

async function writeAsJson(queries: Queries, traced: Traced, changes?: boolean): Promise<TraceEnd> {
  let end!: TraceEnd;
  for await (const piece of pagesOf((bookmark?: TraceBookmark) => queries.trace({ ...traced, changes, bookmark }))) {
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

async function writeTable(queries: Queries, traced: Traced, wanted: TraceTable, isRecording: boolean): Promise<void> {
  const { machine, start, indexes } = wanted;
  const withMachine = isRecording ? SYSTEM_HEADINGS : MACHINE_HEADINGS;
  let head: Piece[][] = [(machine === null ? ROW_HEADINGS : withMachine).map((name) => paint("bold", name))];
  if (start !== undefined) head.push(["-1", "start", "", "", "", start]);
  const widths: number[] = [];
  const pages = pagesOf(async (from: number = 0) => {
    const next = from + LINES_AT_ONCE;
    const lines = await queries.traceLines({ ...traced, table: machine, indexes: indexes.slice(from, next) });
    return { lines, next: next < indexes.length ? next : undefined };
  });
  for await (const { lines } of pages) {
    await write(table([...head, ...lines.map((row) => cellsOf(row, machine !== null))], widths));
    head = [];
  }
}

async function writeAsText(queries: Queries, traced: Traced): Promise<TraceEnd> {
  const { tables, isRecording, error, noMachine } = await queries.traceTables(traced);
  for (const [index, wanted] of tables.entries()) {
    if (index > 0) await write(line());
    if (tables.length > 1) await write(line(paint("bold", `machine ${wanted.machine}`)));
    await writeTable(queries, traced, wanted, isRecording);
    await write(uncertainLines(wanted.uncertain));
  }
  // An error that kept the file from loading ends the command, and is printed then.
  if (error && !isLoadFailure(error)) await write(line() + errorLine(error));
  return { error, noMachine };
}

export async function trace(name: string, options: TraceOptions): Promise<void> {
  const session = Session.open(options);
  const { id } = await session.find(name);
  const { machine, from, to, json, changes } = options;
  const traced = { run: id, machine, from, to };
  const { queries } = session;
  const { error, noMachine } = await (json ? writeAsJson(queries, traced, changes) : writeAsText(queries, traced));
  refuseUnloaded(error);
  if (noMachine) warn(`foldback: ${textOf(noMachine)}`);
}
