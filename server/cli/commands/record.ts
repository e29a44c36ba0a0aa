import { readFileSync, realpathSync } from "node:fs";
import { constants } from "node:os";
import { basename, join } from "node:path";
import { codeOf, messageOf } from "../../../shared/values/error.ts";
import { plural } from "../../../shared/values/preview.ts";
import { shellWord } from "../../../shared/values/shell-word.ts";
import { distFile } from "../../bundler/package-files.ts";
import { findProject, nearest, recordingRootOf } from "../../project/find.ts";
import type { Collected } from "../../recording/collector.ts";
import { runCommand } from "../../recording/run-command.ts";
import { type RecordingSettings, SETTINGS_VARIABLE } from "../../recording/settings.ts";
import type { OwnRun } from "../../sources/own/own-run.ts";
import { storeFileOf } from "../../sources/own/store-files.ts";
import { table, warn } from "../terminal.ts";

const MOST_LISTED = 10;
const SHORT_ID = 8;
const OTHER_RUNTIMES: Record<string, string> = { bun: "Bun", bunx: "Bun", deno: "Deno" };
const XSTATE_MANIFEST = "node_modules/xstate/package.json";

function environmentFor(settings: RecordingSettings): NodeJS.ProcessEnv {
  // Ours comes first, as one of the user's own preloads may load XState.
  const preload = `--require "${distFile("record-preload.cjs").replace(/["\\]/g, "\\$&")}"`;
  const NODE_OPTIONS = `${preload} ${process.env.NODE_OPTIONS ?? ""}`.trim();
  return { ...process.env, NODE_OPTIONS, [SETTINGS_VARIABLE]: JSON.stringify(settings) };
}

function whyNothing(program: string): string {
  const runtime = OTHER_RUNTIMES[basename(program, ".exe")];
  if (runtime) return `This records Node programs, and not ${runtime}'s. There, use recordTo from foldback/record.`;
  const folder = nearest(realpathSync("."), [XSTATE_MANIFEST]);
  const version: string | undefined = folder && JSON.parse(readFileSync(join(folder, XSTATE_MANIFEST), "utf8")).version;
  if (version && !version.startsWith("5.")) {
    return `This project has XState ${version}, which isn't supported. Foldback records 5.19 and later 5.x.`;
  }
  return (
    "No Node process of the command started an XState actor. For a page, use foldback/vite. For XState in a " +
    "minified or ES module bundle, or in another runtime, use recordTo from foldback/record."
  );
}

function listRuns(runs: OwnRun[], option: string): void {
  const failedFirst = runs.toSorted((a, b) => Number(b.status === "failed") - Number(a.status === "failed"));
  const listed = failedFirst.slice(0, MOST_LISTED);
  const lines = listed.map(({ id, machine, status, rows, label }) => [
    `  ${id.slice(0, SHORT_ID)}`,
    machine ?? "",
    status,
    plural(rows, "row"),
    label ?? "",
  ]);
  warn(`foldback: recorded ${plural(runs.length, "run")}\n${table(lines)}`);
  if (runs.length > listed.length)
    warn(`  and ${runs.length - listed.length} more, which \`foldback runs${option}\` lists`);
  const first = listed[0].id.slice(0, SHORT_ID);
  warn(`\`foldback${option}\` opens the inspector, and \`foldback why ${first}${option}\` explains a run.`);
}

function report({ runs, warnings, survivors }: Collected, program: string, option: string): void {
  for (const text of warnings) warn(`foldback: ${text}`);
  if (runs.length > 0) listRuns(runs, option);
  else warn(`foldback: nothing was recorded. ${warnings.length > 0 ? "" : whyNothing(program)}`);
  for (const pid of survivors)
    warn(`foldback: process ${pid} is still running. Its later rows are added when it ends.`);
}

/** Ends as the command did. */
export async function record(command: string[], { project }: { project?: string }): Promise<void> {
  const root = project === undefined ? recordingRootOf(realpathSync(".")) : findProject(undefined, { project }).root;
  const storeFile = storeFileOf(root);
  const env = environmentFor({ root, storeFile, receiver: process.pid });
  const ending = runCommand(command, env).catch((error) => {
    const isMissing = codeOf(error) === "ENOENT";
    warn(`foldback: can't run ${command[0]}: ${isMissing ? "there is no such command" : messageOf(error)}.`);
    // As a shell does.
    process.exitCode = isMissing ? 127 : 126;
  });
  // The store's code is loaded only now, so that the command doesn't wait for it.
  const { Collector } = await import("../../recording/collector.ts");
  const collector = new Collector(storeFile);
  const end = await ending;
  const collected = await collector.finish();
  collector.close();
  if (!end) return;
  report(collected, command[0], project === undefined ? "" : ` --project ${shellWord(project)}`);
  process.exitCode = end.code ?? 128 + constants.signals[end.signal];
  // Node takes SIGUSR1 as a call for its debugger.
  if (end.signal && end.signal !== "SIGUSR1") process.once("exit", () => process.kill(process.pid, end.signal));
}
