import type { Cursor } from "../../machine/xstate/configuration.ts";
import type { Departure, StatesWanted } from "../../replay/actor-system.ts";
import type { MachineTimeline } from "../../replay/machine-timeline.ts";
import type { OnProgress } from "../../replay/open-run.ts";
import type { Replay } from "../../replay/replay.ts";
import type { SavedState, SavedStates } from "../../runs/saved-states.ts";
import { messageOf } from "../../values/error.ts";
import { keep } from "../../values/kept.ts";
import { loadProblemOf } from "../load-problem.ts";
import { ChangeLog } from "./change-log.ts";
import { FoldedContexts } from "./folded-contexts.ts";

const STATES_BETWEEN_REPORTS = 1000;

export interface SaveOptions {
  wanted: StatesWanted;
  /** The project's folder. */
  root: string;
  /** Another folder, to be written wherever a state names the project's. */
  asRoot?: string;
  onProgress?: OnProgress;
}

export interface ReplayedStates {
  states: SavedStates;
  /** How many states today's code gave, or was held to. */
  count: number;
  /** Why a recording's machine has no code, by its id. */
  noCode: Map<string, string>;
}

function inJson(text: string): string {
  return JSON.stringify(text).slice(1, -1);
}

/** The output of a machine that is done, or the error of one that failed. */
function endingOf({ configuration: { status }, result }: Cursor): Partial<SavedState> {
  if (status === "error") return { failure: messageOf(result) };
  return status === "done" && result !== undefined ? { output: keep(result) } : {};
}

function foldedStates(timeline: MachineTimeline): Departure["states"] {
  return (add) => {
    const contexts = new FoldedContexts();
    timeline.scan(0, timeline.lastPosition, (position, cursor) => {
      const { value, status } = cursor.configuration;
      add(timeline.seqAt(position), { value, status, context: contexts.keep(cursor.context), ...endingOf(cursor) });
    });
    const { refusal, stop } = timeline;
    if (refusal) add(-1, { status: "error", failure: refusal.message });
    else if (stop) add(timeline.seqAt(stop.position), { status: "error", failure: stop.failure.reason });
  };
}

function renderFailureOf(replay: Replay): SavedStates["renderFailure"] {
  const hasFailedMachine = [...replay.timelines.values()].some(({ refusal, failure }) => refusal ?? failure);
  const error = hasFailedMachine ? undefined : replay.error();
  return error && { seq: error.seq ?? -1, message: error.message };
}

/** The states of a run whose file has loaded. */
export function saveStates(replay: Replay, { wanted, root, asRoot = root, onProgress }: SaveOptions): ReplayedStates {
  function moved<Value>(value: Value): Value {
    if (asRoot === root || value === undefined) return value;
    return JSON.parse(JSON.stringify(value).replaceAll(inJson(root), () => inJson(asRoot)));
  }

  const departures: Departure[] =
    replay.system?.departures(wanted) ??
    Array.from(replay.timelines.values(), (each) => ({ id: each.id, agreeing: 0, states: foldedStates(each) }));
  const machines: SavedStates["machines"] = [];
  const noCode = new Map<string, string>();
  let count = 0;
  for (const { id, agreeing, states, missing } of departures) {
    const log = new ChangeLog();
    states((seq, state) => {
      log.add(seq, moved(state));
      count++;
      if (count % STATES_BETWEEN_REPORTS === 0) onProgress?.(`${count} states replayed`);
    });
    count += agreeing;
    if (log.changes.length > 0) machines.push([id, log.changes]);
    if (missing) noCode.set(missing.machine, missing.reason);
  }
  const renderFailure = moved(renderFailureOf(replay));
  const unreplayed = noCode.size > 0 ? [...noCode.keys()] : undefined;
  const namesRoot = JSON.stringify([machines, renderFailure]).includes(inJson(asRoot));
  return {
    states: { machines, renderFailure, unreplayed, projectRoot: namesRoot ? asRoot : undefined },
    count,
    noCode,
  };
}

/** Why the run can't serve as a test, as a sentence. Undefined where it can. */
export function whyNoStates(replay: Replay): string | undefined {
  const problem = loadProblemOf(replay);
  if (problem) return problem.message;
  const { system, record, timelines } = replay;
  if (system) return [...timelines.values()].some(({ machine }) => machine) ? undefined : system.check().message;
  if (timelines.size > 0) return undefined;
  const { workflow, machine } = record.run;
  return replay.error()?.message ?? `${workflow} has no machine${machine === null ? " in this run" : ` "${machine}"`}.`;
}
