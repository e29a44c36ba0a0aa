import type { Fate } from "../../../shared/replay/fate.ts";
import type { InspectorApi } from "../../../shared/replay/supervisor.ts";
import { refuseUnknownMachine } from "../../../shared/replay/unknown-machine.ts";
import type { RunView } from "../../../shared/replay/views/run-view.ts";
import { type CommonOptions, Session } from "../session.ts";
import { type Colour, line, paint, printableJson, table, warn, write } from "../terminal.ts";
import { errorLine, NO_MACHINE, refuseUnloaded } from "./state.ts";

const PAGE = 2000;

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

export async function trace(name: string, options: CommonOptions): Promise<void> {
  const session = await Session.open(options);
  const view = await session.inspector.open((await session.find(name)).id);
  const all = view.machines.map(({ id }) => id);
  refuseUnknownMachine(all, options.machine);
  await (options.json ? asJson : asText)(
    session.inspector,
    view,
    all.filter((id) => (options.machine ?? id) === id),
  );
  refuseUnloaded(view.error);
  if (all.length === 0 && !view.error) warn(`foldback: ${NO_MACHINE}`);
}

/** At least one page. The next is asked for before this one is handed over, so that both threads work. */
async function* pagesOf<Page extends { next: number }>(
  count: number,
  ask: (from: number) => Promise<Page>,
): AsyncGenerator<Page> {
  for (let asked: Promise<Page> | undefined = ask(0); asked; ) {
    const page: Page = await asked;
    asked = page.next < count ? ask(page.next) : undefined;
    yield page;
  }
}

/** Writes a JSON list from pages of its items. */
async function writeList(
  count: number,
  page: (from: number) => Promise<{ text: string; next: number }>,
): Promise<void> {
  let separator = "[";
  for await (const { text } of pagesOf(count, page)) {
    if (text === "") continue;
    await write(separator + printableJson(text));
    separator = ",";
  }
  await write(separator === "[" ? "[]" : "]");
}

async function asJson(
  inspector: InspectorApi,
  { run: { id: run }, seqs, error }: RunView,
  machines: string[],
): Promise<void> {
  await write(`{"run":${printableJson(JSON.stringify(run))},"rows":`);
  await writeList(seqs.length, (from) => inspector.traceRows(run, from));
  await write(',"machines":{');
  for (const [index, machine] of machines.entries()) {
    await write(`${index > 0 ? "," : ""}${printableJson(JSON.stringify(machine))}:`);
    await writeList(seqs.length + 1, (from) => inspector.traceStates({ run, machine }, from));
  }
  await write(`}${error ? `,"error":${printableJson(JSON.stringify(error))}` : ""}}\n`);
}

async function asText(
  inspector: InspectorApi,
  { run: { id: run }, seqs, error }: RunView,
  machines: string[],
): Promise<void> {
  for (const machine of machines.length > 0 ? machines : [null]) {
    const widths: number[] = [];
    const names =
      machine === null
        ? ["SEQ", "KIND", "NAME", "PAYLOAD"]
        : ["SEQ", "KIND", "NAME", "EVENT", "FATE", "STATE", "WHAT HAPPENED"];
    const start = machine === null ? undefined : (await inspector.state({ run, machine, seq: -1 })).text[machine];
    let head = [names.map((name) => paint("bold", name)), ...(start ? [["-1", "start", "", "", "", start.state]] : [])];
    if (machines.length > 1) await write(line(paint("bold", `machine ${machine}`)));
    const pages = pagesOf(seqs.length, async (from) => {
      const indexes = Array.from({ length: PAGE }, (_, offset) => from + offset);
      return { lines: await inspector.lines({ run, machine }, indexes), next: from + PAGE };
    });
    for await (const { lines } of pages) {
      const rows = lines.map(({ seq, kind, name, events, fate, state, brief, breach }) => {
        const told = [fate === "moved" ? brief.replace(/^→ .*?(?: {3}|$)/, "") : brief, breach]
          .filter(Boolean)
          .join("; ");
        return [
          String(seq),
          kind,
          name,
          ...(machine === null ? [] : [events, paint(fate ? FATE_COLOURS[fate] : undefined, fate ?? ""), state]),
          told,
        ];
      });
      await write(table([...head, ...rows], widths));
      head = [];
    }
    if (machine !== machines.at(-1) && machine !== null) await write(line());
  }
  if (error?.seq !== undefined || (error && machines.length > 0)) await write(line() + errorLine(error));
}
