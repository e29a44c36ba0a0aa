import { lintInRun } from "../../analysis/machine-report.ts";
import type { Locator } from "../../machine/locate/locator.ts";
import type { MachineTimeline } from "../../replay/machine-timeline.ts";
import type { Replay } from "../../replay/replay.ts";
import type { RunHistory } from "../../runs/run.ts";
import { FoldbackError } from "../../values/error.ts";
import { toJson } from "../../values/json.ts";
import { LIMITS } from "../../values/limits.ts";
import { plural } from "../../values/preview.ts";
import { searchedMachine } from "../page/row-queries.ts";
import { momentAt, valuesAt } from "../views/moment.ts";
import { rowLine } from "../views/row-lines.ts";
import { runView } from "../views/run-view.ts";
import { Censor } from "./censor.ts";
import type { Report, ReportedMachine } from "./report.ts";

export interface ReportParts {
  project: string;
  /** Absolute paths to leave out. */
  paths: string[];
  keepSecrets: boolean;
  locator: Locator | undefined;
  runHistory: RunHistory;
  answers: Pick<Report, "history" | "findings" | "check">;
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

function positionsOf({ rows }: Replay): number[] {
  return Array.from({ length: rows.length + 1 }, (_, position) => position);
}

function reportMachine(
  replay: Replay,
  timeline: MachineTimeline | undefined,
  parts: ReportParts,
  { mask }: Censor,
): ReportedMachine {
  const { locator, runHistory } = parts;
  const options = { locator, mask, opened: "all", history: runHistory, blames: true } as const;
  const searched = timeline && searchedMachine(timeline);
  return {
    id: timeline?.id ?? null,
    lintFindings: timeline && locator ? lintInRun(replay, timeline, locator) : [],
    searched: searched && { ...searched, events: searched.events.map(({ type }) => ({ type })) },
    lines: replay.rows.map((_, index) => rowLine(replay, timeline, index, { mask })),
    moments: positionsOf(replay).map((position) => momentAt(replay, timeline, position, options)),
    values: positionsOf(replay).map((position) => toJson(mask(valuesAt(replay, timeline, position), [])) as object),
  };
}

/** A `Report` as JSON text: results only, with no code excerpt, environment value or absolute path. */
export function writeReport(replay: Replay, parts: ReportParts): string {
  const timelines = replay.timelines.size > 0 ? [...replay.timelines.values()] : [undefined];
  const censor = new Censor(!parts.keepSecrets);
  for (const path of [...parts.paths, replay.record.recorded?.root]) censor.hide(path, "…");
  for (const value of replay.file?.host.platform.env.values() ?? []) censor.hide(value);
  for (const timeline of timelines) {
    for (const position of positionsOf(replay)) censor.study(valuesAt(replay, timeline, position));
  }
  const report: Report = {
    project: parts.project,
    view: runView({ replay, loaded: true, revision: null, version: 0 }),
    ...parts.answers,
    machines: timelines.map((timeline) => reportMachine(replay, timeline, parts, censor)),
  };
  return JSON.stringify(report, function (key, value) {
    if (key === "excerpt" && "line" in this && "file" in this) return { firstLine: 0, lines: [] };
    if (key === "code" && "builtin" in this) return [];
    // A suggested command may carry a recorded payload whole.
    if (key === "command" && ("kind" in this || "blocked" in this) && !parts.keepSecrets) return undefined;
    if (ArrayBuffer.isView(value)) return Array.from(value as Uint8Array);
    const names =
      IDENTIFIERS.has(key) ||
      (Array.isArray(this) &&
        timelines.some((timeline) => timeline?.states.has(value) || timeline?.transitions.has(value)));
    return typeof value === "string" && !names ? censor.text(value) : value;
  });
}
