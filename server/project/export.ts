import { readdirSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { basename } from "node:path";
import type { Queries } from "../../shared/queries/catalogue.ts";
import { type SecretPath, secretPaths } from "../../shared/queries/export/secret-paths.ts";
import { replayNotesOf, type SmithersRecord } from "../../shared/runtimes/smithers/record.ts";
import { distFile } from "../bundler/package-files.ts";
import { exportLines } from "../sources/own/jsonl.ts";

export interface JsonlExport {
  lines: Iterable<string>;
  /** The lines are exact, so they hold these as they are. */
  findSecrets(): SecretPath[];
}

export async function exportJsonl(queries: Queries, id: string): Promise<JsonlExport> {
  const { record, input, rows, unsequenced = [] } = await queries.content({ run: id });
  const notes = replayNotesOf(record as SmithersRecord);
  return {
    lines: exportLines(record.run, input, rows, { ...notes, unsequenced, recording: record.recording }),
    findSecrets: () => secretPaths(input, [...unsequenced, ...rows], notes.auth, record.recording),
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
