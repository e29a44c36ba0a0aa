import type { Queries } from "../../../shared/queries/catalogue.ts";
import { chooseMachines } from "../../../shared/queries/choose-machine.ts";
import type { TraceBookmark } from "../../../shared/queries/commands/trace.ts";
import type { RowLine } from "../../../shared/queries/views/row-line.ts";
import type { Fate } from "../../../shared/replay/fate.ts";
import type { RunError } from "../../../shared/replay/run-error.ts";
import { errorLine, NO_MACHINE, refuseUnloaded } from "../run-errors.ts";
import { type CommonOptions, Session } from "../session.ts";
import { type Colour, line, type Piece, paint, printableJson, table, warn, write } from "../terminal.ts";

const LINES_AT_ONCE = 2000;
const ROW_HEADINGS = ["SEQ", "KIND", "NAME", "PAYLOAD"];
const MACHINE_HEADINGS = ["SEQ", "KIND", "NAME", "EVENT", "FATE", "STATE", "WHAT HAPPENED"];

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

async function writeAsJson(queries: Queries, run: string, machine: string | undefined): Promise<TraceEnd> {
  let end!: TraceEnd;
  for await (const piece of pagesOf((bookmark?: TraceBookmark) => queries.trace({ run, machine, bookmark }))) {
    await write(printableJson(piece.text));
    end = piece;
  }
  await write("\n");
  return end;
}

function cellsOf({ seq, kind, name, events, fate, state, brief, breach }: RowLine, withMachine: boolean): Piece[] {
  const happened = [brief, breach].filter(Boolean).join("; ");
  const effect = withMachine ? [events, paint(fate ? FATE_COLOURS[fate] : undefined, fate ?? ""), state] : [];
  return [String(seq), kind, name, ...effect, happened];
}

/** The headings and, for a machine, its state at the start. */
async function tableHead(queries: Queries, run: string, machine: string | null): Promise<Piece[][]> {
  const headings = (machine === null ? ROW_HEADINGS : MACHINE_HEADINGS).map((name) => paint("bold", name));
  if (machine === null) return [headings];
  const start = (await queries.state({ run, machine, seq: -1 })).text[machine];
  return start ? [headings, ["-1", "start", "", "", "", start.state]] : [headings];
}

async function writeTable(queries: Queries, run: string, machine: string | null, rowCount: number): Promise<void> {
  let head = await tableHead(queries, run, machine);
  const widths: number[] = [];
  const pages = pagesOf(async (from: number = 0) => {
    const indexes = Array.from({ length: LINES_AT_ONCE }, (_, offset) => from + offset);
    const next = from + LINES_AT_ONCE;
    return { lines: await queries.lines({ run, machine, indexes }), next: next < rowCount ? next : undefined };
  });
  for await (const { lines } of pages) {
    await write(table([...head, ...lines.map((row) => cellsOf(row, machine !== null))], widths));
    head = [];
  }
}

async function writeAsText(queries: Queries, run: string, machine: string | undefined): Promise<TraceEnd> {
  const { machines, seqs, error } = await queries.open({ run });
  const chosen = chooseMachines(machines, machine);
  const hasMachine = chosen.length > 0;
  if (!hasMachine) await writeTable(queries, run, null, seqs.length);
  for (const [index, { id }] of chosen.entries()) {
    if (index > 0) await write(line());
    if (chosen.length > 1) await write(line(paint("bold", `machine ${id}`)));
    await writeTable(queries, run, id, seqs.length);
  }
  // An error that kept the file from loading ends the command, and is printed then.
  if (error && (error.seq !== undefined || hasMachine)) await write(line() + errorLine(error));
  return { error, hasMachine };
}

export async function trace(name: string, options: CommonOptions): Promise<void> {
  const session = Session.open(options);
  const { id } = await session.find(name);
  const writeTrace = options.json ? writeAsJson : writeAsText;
  const { error, hasMachine } = await writeTrace(session.queries, id, options.machine);
  refuseUnloaded(error);
  if (!hasMachine && !error) warn(`foldback: ${NO_MACHINE}`);
}
