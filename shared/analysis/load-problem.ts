import type { Replay } from "../replay/replay.ts";
import type { Problem } from "../values/error.ts";

/** Why the run's code doesn't load. A recording without code still has its states, and so has no `problem`. */
export function loadProblemOf(replay: Replay): Problem | undefined {
  return replay.problem ?? replay.codeProblem;
}
