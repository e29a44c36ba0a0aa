import { existsSync } from "node:fs";
import { join } from "node:path";
import { toMermaid } from "../../../shared/machine/mermaid.ts";
import { toXStateJson } from "../../../shared/machine/to-json.ts";
import type { NamedChart } from "../../../shared/queries/export/export-queries.ts";
import { listSecretPaths, type SecretPath } from "../../../shared/queries/export/secret-paths.ts";
import { FoldbackError, hasCode, messageOf } from "../../../shared/values/error.ts";
import { exportHtml, exportJsonl } from "../../project/export.ts";
import { SOURCE_FILE } from "../../project/source-texts.ts";
import { writeWhole } from "../../project/write-whole.ts";
import { projectOfFile } from "../project-of-file.ts";
import { type CommonOptions, Session } from "../session.ts";
import { printableJson, warn, write, writeJson } from "../terminal.ts";

export interface ExportOptions extends CommonOptions {
  format: "jsonl" | "html" | "mermaid" | "xstate";
  out?: string;
  keepSecrets?: boolean;
}

const LIKE_A_PATH = /[\\/]|\.[a-z]+$/i;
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

function warnOfSecrets(found: SecretPath[]): void {
  if (found.length === 0) return;
  warn(["A JSON Lines export masks nothing. These look secret:", ...listSecretPaths(found)].join("\n  "));
}

function chartText(name: string, machines: NamedChart[], format: ExportOptions["format"]): string {
  if (machines.length === 0) throw new FoldbackError("NO_MACHINE", `${name} has no machine to export.`);
  if (machines.length > 1) {
    const ids = machines.map(({ id }) => id).join(", ");
    throw new FoldbackError("MACHINE_AMBIGUOUS", `${name} has several machines. Choose one with --machine: ${ids}.`);
  }
  const [{ id, chart, note }] = machines;
  if (note) warn(`foldback: ${id}: ${note}`);
  if (format === "mermaid") return toMermaid(chart);
  return `${printableJson(JSON.stringify(toXStateJson(chart), null, 2))}\n`;
}

async function chartOfFile(name: string, options: ExportOptions): Promise<string[]> {
  const config = projectOfFile(name, options);
  const charts = await new Session(config).queries.charts({ of: { file: config.file }, machine: options.machine });
  return [chartText(name, charts, options.format)];
}

async function contentOf(name: string, options: ExportOptions): Promise<Iterable<string>> {
  const exists = [name, join(options.project ?? ".", name)].some((path) => existsSync(path));
  const isFile = exists && SOURCE_FILE.test(name);
  const ofRun = options.format === "jsonl" || options.format === "html";
  const { format, machine } = options;
  if (isFile && !ofRun) return chartOfFile(name, options);
  const session = Session.open(options);
  const { queries } = session;
  // A recording is labelled with its script, so a file's name may also be a run's.
  const found = await session.find(name).catch((error) => {
    if (!hasCode(error, "NOTHING_TO_OPEN", "RUN_NOT_FOUND")) throw error;
    if (isFile) {
      throw new FoldbackError(
        "FORMAT_NEEDS_RUN",
        `${format} exports a run, and ${name} is a file. Use mermaid or xstate.`,
      );
    }
    if (ofRun || !(exists || LIKE_A_PATH.test(name))) throw error;
  });
  // Opening it as a file says why it can't be.
  if (!found) return chartOfFile(name, options);
  const run = found.id;
  if (format === "jsonl") {
    const { lines, findSecrets, whyNoStates } = await exportJsonl(session.config.root, queries, run);
    if (whyNoStates) warn(`The export holds no states, so it can't serve as a test. ${whyNoStates}`);
    warnOfSecrets(findSecrets());
    return chunked(lines);
  }
  if (format === "html") return [await exportHtml(session.config.root, queries, run, options.keepSecrets === true)];
  return [chartText(name, await queries.charts({ of: { run }, machine }), format)];
}

export async function exportCommand(name: string, options: ExportOptions): Promise<void> {
  const content = await contentOf(name, options);
  const { out } = options;
  if (out === undefined) {
    for (const chunk of content) await write(chunk);
    return;
  }
  try {
    await writeWhole(out, content);
  } catch (error) {
    throw new FoldbackError("WRITE_FAILED", `Can't write ${out}: ${messageOf(error)}. Choose another --out.`);
  }
  if (options.json) await writeJson({ file: out, format: options.format });
  else warn(`Wrote ${out}`);
}
