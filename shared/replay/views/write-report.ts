import type { CheckResult } from "../../analysis/check.ts";
import { definitionOf, reportMachine } from "../../analysis/machine-report.ts";
import type { Finding } from "../../analysis/why.ts";
import { FoldbackError } from "../../error.ts";
import { LIMITS } from "../../limits.ts";
import type { RunHistory } from "../../rows/run.ts";
import type { Locator } from "../../source/locator.ts";
import { toJson } from "../../values/json.ts";
import { plural } from "../../values/preview.ts";
import type { Replay } from "../replay.ts";
import type { HistoryView } from "./history-view.ts";
import { momentAt, valuesAt } from "./moment.ts";
import { Censor, type Report } from "./report.ts";
import { rowLine } from "./row-lines.ts";
import { runView } from "./run-view.ts";

export interface ReportParts {
  project: string;
  /** Absolute paths to leave out. */
  paths: string[];
  keepSecrets: boolean;
  locator: Locator | undefined;
  attempts: RunHistory;
  history: HistoryView;
  why: Finding[];
  check: CheckResult;
}

/** The keys whose text may quote a value. Ids and names are left alone, as other parts refer to them. */
const IDENTIFIERS = new Set([
  "id",
  "run",
  "runId",
  "machine",
  "state",
  "source",
  "transition",
  "parent",
  "type",
  "kind",
  "fate",
  "status",
]);

export function refuseLongReport(rows: number): void {
  if (rows <= LIMITS.rowsPerReport) return;
  const limit = `An HTML export holds at most ${plural(LIMITS.rowsPerReport, "row")}`;
  throw new FoldbackError("LIMIT_EXCEEDED", `${limit}, and this run has ${plural(rows, "row")}. Export it as jsonl.`);
}

/** A `Report` as JSON text: results only, with no code excerpt, environment value or absolute path. */
export function writeReport(replay: Replay, parts: ReportParts): string {
  const { workflow, rows, record } = replay;
  const { locator } = parts;
  const positions = Array.from({ length: rows.length + 1 }, (_, position) => position);
  const tracks = replay.tracks.size > 0 ? [...replay.tracks.values()] : [undefined];
  const censor = new Censor(!parts.keepSecrets);
  for (const path of [...parts.paths, record.recorded?.root]) censor.hide(path, "…");
  for (const value of workflow?.evaluated.platform.env.values() ?? []) censor.hide(value);
  for (const track of tracks) for (const position of positions) censor.study(valuesAt(replay, track, position));

  const { mask } = censor;
  const options = { locator, mask, opened: "all", history: parts.attempts, blames: true } as const;
  const report: Report = {
    project: parts.project,
    view: runView({ replay, loaded: true, revision: null, version: 0 }),
    history: parts.history,
    why: parts.why,
    check: parts.check,
    machines: tracks.map((track) => ({
      id: track?.id ?? null,
      findings:
        track && workflow && locator && !record.run.actor
          ? reportMachine(workflow, definitionOf(track), [replay], locator).findings
          : [],
      lines: rows.map((_, index) => rowLine(replay, track, index, { mask })),
      moments: positions.map((position) => momentAt(replay, track, position, options)),
      values: positions.map((position) => toJson(mask(valuesAt(replay, track, position), [])) as object),
    })),
  };
  return JSON.stringify(report, function (key, value) {
    if (key === "excerpt" && "line" in this && "file" in this) return { firstLine: 0, lines: [] };
    if (key === "code" && "builtin" in this) return [];
    // A suggested command may carry a recorded payload whole.
    if (key === "command" && ("kind" in this || "blocked" in this) && !parts.keepSecrets) return undefined;
    if (ArrayBuffer.isView(value)) return Array.from(value as Uint8Array);
    const names =
      IDENTIFIERS.has(key) ||
      (Array.isArray(this) && tracks.some((track) => track?.states.has(value) || track?.transitions.has(value)));
    return typeof value === "string" && !names ? censor.text(value) : value;
  });
}
