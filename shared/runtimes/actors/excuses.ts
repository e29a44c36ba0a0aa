import { code, type Sentence, say } from "../../values/sentence.ts";

/** Why today's code can't be expected to give the recorded state. */
export interface Excuse {
  /** To follow a count of rows. */
  brief: string;
  /** To follow "It". */
  text: Sentence;
}

export const READ_CLOCK = "read the clock";
export const READ_RANDOM = "read random numbers";

export const COMPARED_IDENTITY: Excuse = {
  brief: "compared objects by identity",
  text: say`asks whether two equal objects are the same one, which a recording doesn't keep`,
};
export const CHANGED_IN_PLACE: Excuse = {
  brief: "changed context in place",
  text: say`has its context changed in place, by code that a replay doesn't run`,
};
export const CRASHED_OUTSIDE: Excuse = {
  brief: "crashed outside the machine's own step",
  text: say`crashed in an action or a child's start, and a replay runs neither`,
};

export function usedProvided(name: string): Excuse {
  return { brief: "used provided code", text: say`uses ${code(name)}, which the app gave with ${code("provide()")}` };
}
