import { createWriteStream, existsSync, openSync, readSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import type { Chart } from "../../../shared/chart/chart.ts";
import { toMermaid } from "../../../shared/chart/mermaid.ts";
import { toXStateJson } from "../../../shared/chart/xstate-json.ts";
import { FoldbackError, messageOf } from "../../../shared/error.ts";
import { refuseUnknownMachine } from "../../../shared/replay/unknown-machine.ts";
import { exportHtml, exportJsonl } from "../../project/export.ts";
import { SOURCE_FILE } from "../../project/find.ts";
import { type CommonOptions, Session } from "../session.ts";
import { printableJson, warn, write, writeJson } from "../terminal.ts";
import { projectOfFile } from "./lint.ts";
import { refuseUnloaded } from "./state.ts";

export interface ExportOptions extends CommonOptions {
  format: "jsonl" | "html" | "mermaid" | "xstate";
  out?: string;
  keepSecrets?: boolean;
}

const CHUNK = 1 << 16;

function* chunked(lines: Iterable<string>): Generator<string> {
  let chunk = "";
  for (const each of lines) {
    chunk += `${printableJson(each)}\n`;
    if (chunk.length < CHUNK) continue;
    yield chunk;
    chunk = "";
  }
  yield chunk;
}

function chartText(name: string, machines: { id: string; chart: Chart }[], { format, machine }: ExportOptions): string {
  const ids = machines.map(({ id }) => id);
  refuseUnknownMachine(ids, machine);
  if (ids.length === 0) throw new FoldbackError("NO_MACHINE", `${name} has no machine to export.`);
  if (ids.length > 1 && machine === undefined) {
    throw new FoldbackError(
      "MACHINE_AMBIGUOUS",
      `${name} has several machines. Choose one with --machine: ${ids.join(", ")}.`,
    );
  }
  const { chart } = machines.find(({ id }) => id === machine) ?? machines[0];
  return format === "mermaid"
    ? toMermaid(chart).replace(/\n?$/, "\n")
    : `${printableJson(JSON.stringify(toXStateJson(chart), null, 2))}\n`;
}

async function contentOf(name: string, options: ExportOptions): Promise<Iterable<string>> {
  const isFile = SOURCE_FILE.test(name) && [name, join(options.project ?? ".", name)].some((path) => existsSync(path));
  const ofRun = options.format === "jsonl" || options.format === "html";
  if (isFile && ofRun) {
    throw new FoldbackError(
      "FORMAT_NEEDS_RUN",
      `${options.format} exports a run, and ${name} is a file. Use mermaid or xstate.`,
    );
  }
  if (isFile) {
    const config = projectOfFile(name, options);
    const { inspector } = await Session.open(options, config);
    return [chartText(name, await inspector.charts(config.file), options)];
  }
  const session = await Session.open(options);
  const { project, inspector } = session;
  const { id } = await session.find(name);
  if (options.format === "jsonl") return chunked(await exportJsonl(project, inspector, id));
  if (options.format === "html") return [await exportHtml(project, inspector, id, options.keepSecrets === true)];
  const view = await inspector.open(id);
  refuseUnloaded(view.error);
  return [chartText(name, view.machines, options)];
}

function isDatabase(file: string): boolean {
  const head = Buffer.alloc(15);
  if (existsSync(file)) readSync(openSync(file, "r"), head);
  return head.toString() === "SQLite format 3" || /\.db-(wal|shm)$/.test(file);
}

export async function exportCommand(name: string, options: ExportOptions): Promise<void> {
  const content = await contentOf(name, options);
  const { out } = options;
  if (out === undefined) {
    for (const chunk of content) await write(chunk);
    return;
  }
  // The file appears whole or not at all.
  const draft = `${out}.${process.pid}.tmp`;
  try {
    if (isDatabase(out)) throw new Error("it is a database");
    await pipeline(content, createWriteStream(draft));
    renameSync(draft, out);
  } catch (error) {
    rmSync(draft, { force: true });
    throw new FoldbackError(
      "WRITE_FAILED",
      `Can't write ${out}: ${messageOf(error).replaceAll(draft, out)}. Choose another --out.`,
    );
  }
  if (options.json) await writeJson({ file: out, format: options.format });
  else warn(`Wrote ${out}`);
}
