import { type Chart, stateName } from "../../machine/chart.ts";
import type { MachineTimeline } from "../../replay/machine-timeline.ts";
import type { Replay } from "../../replay/replay.ts";
import { searchedMachine } from "../page/row-queries.ts";
import type { Censor } from "./censor.ts";

/** The names that the chart shows anyway. */
function namesOf(chart: Chart): string[] {
  const ofStates = chart.states.flatMap((state) => [state.id, state.key, stateName(state)]);
  const ofTransitions = chart.transitions.flatMap(({ event, guard }) => [event, guard?.name ?? ""]);
  return [...ofStates, ...ofTransitions];
}

function learnMachine(censor: Censor, replay: Replay, timeline: MachineTimeline, from: number): void {
  const learnNext = censor.learner();
  timeline.scan(from, replay.rows.length, (_, { context, result }) => learnNext({ context, result }));
  const { context, result } = timeline.lastCursor() ?? {};
  learnNext({ context, result });
  // A mapper may give a secret a name that its payload didn't.
  const { events = [], seqs = [] } = replay.system ? {} : (searchedMachine(replay, timeline) ?? {});
  const firstSeq = replay.seqAt(from);
  censor.learn(events.filter((_, index) => seqs[index] >= firstSeq));
}

/** Hides what the file's code has read from the environment or from files that are private. */
export function hidePrivateValues(censor: Censor, file: Replay["file"]): void {
  for (const value of file?.host.platform.privateValues() ?? []) {
    if (typeof value === "string") censor.hide(value);
  }
}

/** Shows the censor a run's input, rows and states. It has seen those before the position `from`. */
export function learnRun(censor: Censor, replay: Replay, from = 0): void {
  censor.learn(replay.program.setting?.values);
  hidePrivateValues(censor, replay.file);
  censor.learn(replay.scope.input);
  censor.learn(replay.system?.inputs());
  for (const { payload } of replay.rows.slice(from)) censor.learn(payload);
  const timelines = [...replay.timelines.values()];
  for (const timeline of timelines) learnMachine(censor, replay, timeline, timeline.followsFromRows ? from : 0);
  // An actor's address is not spared, as the app may have made it of a secret.
  for (const { id } of replay.system ? [] : timelines) censor.spare(id);
  for (const chart of new Set(timelines.map((timeline) => timeline.chart))) {
    for (const name of namesOf(chart)) censor.spare(name);
  }
}
