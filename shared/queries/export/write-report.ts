import { checkRecording } from "../../analysis/check/check.ts";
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
import { positionsOfChanges, type ReportedActor } from "./report-actors.ts";
import { shareableTasks, textsOf } from "./report-tasks.ts";
import { learnRun } from "./run-secrets.ts";
import { shareable } from "./shareable.ts";

export interface ReportParts {
  project: string;
  /** Absolute paths to leave out. */
  paths: string[];
  keepSecrets: boolean;
  locator: Locator | undefined;
  runHistory: RunHistory;
  answers: Pick<Report, "history" | "findings" | "check" | "doubts" | "tasks">;
}

export function refuseLongReport(rows: number): void {
  if (rows <= LIMITS.rowsPerReport) return;
  const limit = `An HTML export holds at most ${plural(LIMITS.rowsPerReport, "row")}`;
  throw new FoldbackError("LIMIT_EXCEEDED", `${limit}, and this run has ${plural(rows, "row")}. Export it as jsonl.`);
}

function positionsOf({ rows }: Replay): number[] {
  return Array.from({ length: rows.length + 1 }, (_, position) => position);
}

/** A censor that has seen all that the report will show. */
function censorFor(replay: Replay, parts: ReportParts): Censor {
  const censor = new Censor({ keepSecrets: parts.keepSecrets });
  for (const path of [...parts.paths, replay.record.recorded?.root, ...(replay.program.setting?.paths ?? [])]) {
    if (path) censor.hide(path, "…");
  }
  learnRun(censor, replay);
  for (const text of textsOf(parts.answers.tasks)) censor.learn(text);
  return censor;
}

/** A `Report` as JSON text: results only, with no code, environment value or absolute path. */
export function writeReport(replay: Replay, parts: ReportParts): string {
  const { locator, runHistory, answers } = parts;
  const all = [...replay.timelines.values()];
  const actors = replay.system ? all : [];
  const timelines = all.length > 0 && !replay.system ? all : [undefined];
  const positions = positionsOf(replay);
  const censor = censorFor(replay, parts);
  const share = shareable(censor, parts.keepSecrets);
  const shared = { mask: censor.value, withoutCode: true };
  const momentOptions = { ...shared, locator, opened: "all", history: runHistory, blames: true } as const;

  const storedValues = (values: unknown[]): unknown =>
    toJson(
      values.map((value) => censor.value(value)),
      true,
    );

  function reportMachine(timeline: MachineTimeline | undefined): ReportedMachine {
    const searched = searchedMachine(replay, timeline);
    const lintFindings = timeline && locator ? lintInRun(replay, timeline, locator) : [];
    return {
      id: timeline?.id ?? null,
      lintFindings: lintFindings.map(share.lintFinding),
      searched: searched && { ...searched, events: searched.events.map(({ type }) => ({ type: censor.text(type) })) },
      lines: replay.rows.map((_, index) => share.line(rowLine(replay, timeline, index, { ...shared, payloads: true }))),
      moments: positions.map((position) => share.moment(momentAt(replay, timeline, position, momentOptions))),
      values: positions.map((position) => {
        const { payload, context, output } = valuesAt(replay, timeline, position);
        return storedValues([payload, context, output]);
      }),
    };
  }

  function reportActor(timeline: MachineTimeline): ReportedActor {
    const changes = positionsOfChanges(replay, timeline);
    return {
      id: censor.name(timeline.id),
      visits: timeline.visits(),
      positions: changes,
      states: changes.map((position) => share.moment(momentAt(replay, timeline, position, momentOptions)).state),
      values: changes.map((position) => {
        const { context, output } = valuesAt(replay, timeline, position);
        return storedValues([context, output]);
      }),
    };
  }

  function childInputs(): [address: string, input: unknown][] {
    const { system } = replay;
    const children = system?.view().actors.slice(1) ?? [];
    return children.flatMap(({ address }) => {
      const input = system?.startOf(address)?.input;
      return input === undefined ? [] : [[censor.name(address), censor.value(input)]];
    });
  }

  const report: Report = {
    project: parts.project,
    view: share.view(runView({ replay, loaded: true, revision: null, version: 0 })),
    history: share.history(answers.history),
    findings: (replay.system?.findings({ mask: shared.mask }) ?? answers.findings).map(share.finding),
    check: share.check(replay.system ? checkRecording(answers.check.run, replay.system, shared.mask) : answers.check),
    doubts: share.doubts(answers.doubts),
    machines: timelines.map(reportMachine),
    actors: actors.map(reportActor),
    inputs: toJson(childInputs(), true),
    tasks: shareableTasks(censor)(answers.tasks),
  };
  return JSON.stringify(report, (_, value) => (ArrayBuffer.isView(value) ? Array.from(value as Uint8Array) : value));
}
