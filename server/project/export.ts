import { readdirSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { basename } from "node:path";
import type { Queries } from "../../shared/queries/catalogue.ts";
import { type SecretPath, secretPaths } from "../../shared/queries/export/secret-paths.ts";
import { isImagined, type Run } from "../../shared/runs/run.ts";
import type { SavedStates } from "../../shared/runs/saved-states.ts";
import { replayNotesOf, type SmithersRecord, wasRunByEngine } from "../../shared/runtimes/smithers/record.ts";
import { distFile } from "../bundler/package-files.ts";
import { exportLines } from "../sources/own/jsonl.ts";

export interface JsonlExport {
  lines: Iterable<string>;
  /** The lines are exact, so they hold these as they are. */
  findSecrets(): SecretPath[];
  /** Set where the lines can't serve as a test. */
  whyNoStates: string | undefined;
}

/** Made-up rows go on under their machine's new id, which the file must then name. */
function withTodaysMachine(run: Run, states: SavedStates | undefined): Run {
  const mayBeRenamed = run.machine !== null && !run.hasStates && isImagined(run);
  return mayBeRenamed && states?.machines.length === 1 ? { ...run, machine: states.machines[0][0] } : run;
}

/** `queries` must be those of a worker that has replayed nothing yet, and is not used for more. */
export async function exportJsonl(root: string, queries: Queries, id: string): Promise<JsonlExport> {
  const { json, whyNone } = await queries.savedStates({ run: id, root });
  // The worker gathers the rows while the states are parsed here.
  const content = queries.content({ run: id });
  const states: SavedStates | undefined = json && JSON.parse(json);
  const { record, input, rows, unsequenced = [] } = await content;
  const notes = { ...replayNotesOf(record as SmithersRecord), engine: wasRunByEngine(record) || undefined };
  const extras = { ...notes, unsequenced, recording: record.recording, states };
  return {
    lines: exportLines(withTodaysMachine(record.run, states), input, rows, extras),
    findSecrets: () => secretPaths(input, [...unsequenced, ...rows], extras),
    whyNoStates: whyNone,
  };
}

const POLICY =
  "default-src 'none'; script-src 'unsafe-inline' blob:; style-src 'unsafe-inline'; font-src data:; img-src data:";

/** Nothing in a script's text may end its element, or open a comment that hides the end. */
function inlined(script: string): string {
  return script.replace(/<(?=\/script|!--)/gi, "\\x3C");
}

/** The inspector's own page with the run's results inside it: one file that needs no server. */
export async function exportHtml(root: string, queries: Queries, id: string, keepSecrets: boolean): Promise<string> {
  const paths = [root, homedir()];
  const report = await queries.report({ run: id, project: basename(root), paths, keepSecrets });
  const names = readdirSync(distFile("web", "assets"));
  const asset = (pattern: RegExp): string =>
    readFileSync(distFile("web", "assets", names.find((name) => pattern.test(name)) ?? ""), "utf8");
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<title>Foldback</title>
<style>${asset(/^index.*\.css$/)}</style>
</head>
<body>
<div id="root"></div>
<script type="application/json" id="report">${report.replaceAll("<", "\\u003c")}</script>
<script type="text/plain" id="elk-worker">${inlined(asset(/^elk.*\.js$/))}</script>
<script type="module">${inlined(asset(/^index.*\.js$/))}</script>
</body>
</html>
`;
}
