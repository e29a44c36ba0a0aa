import { code, type Sentence, say } from "../values/sentence.ts";
import type { Replay } from "./replay.ts";

/** That the run has no machine, and how to give it one. Undefined where it has one, or an error to show in its place. */
export function sayNoMachine(replay: Replay): Sentence | undefined {
  if (replay.timelines.size > 0 || replay.error()) return undefined;
  const { workflow, machine } = replay.record.run;
  const wanted = machine === null ? "for this run" : `"${machine}"`;
  return say`${code(workflow ?? "")} has no machine ${wanted}. ${replay.program.machineHint} to get a chart.`;
}
