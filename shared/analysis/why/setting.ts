import type { Replay } from "../../replay/replay.ts";
import { capitalised, listOf, type Sentence, say } from "../../values/sentence.ts";
import { sayLeaves } from "../active-states.ts";

/** The last states of the machines that are mounted and active. Empty where there is none. */
export function sayLastStates(replay: Replay): Sentence {
  const end = replay.rows.length;
  const mounted = replay.renderAt(end)?.machines;
  const states = [...replay.timelines.values()].flatMap((timeline) => {
    const configuration = timeline.configurationAt(end);
    const isActive = configuration?.status === "active" && (mounted?.includes(timeline.id) ?? true);
    return isActive ? [sayLeaves(timeline, configuration)] : [];
  });
  return listOf(states);
}

/** "In coding, the task failed", or without a machine, "The task failed". */
export function inSetting(replay: Replay, clause: Sentence): Sentence {
  const states = sayLastStates(replay);
  return states.length > 0 ? say`In ${states}, ${clause}` : capitalised(clause);
}

/** "Waiting in coding for" and what follows. */
export function sayWaitingFor(replay: Replay, blockers: Sentence): Sentence {
  const states = sayLastStates(replay);
  return states.length > 0 ? say`Waiting in ${states} for ${blockers}` : say`Waiting for ${blockers}`;
}
