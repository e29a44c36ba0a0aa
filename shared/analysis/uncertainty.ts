// A state is uncertain where its code read something that a replay can't know (see sandbox/guesses.ts), unless the
// recording rules out every other state. A recording holds only which tasks were mounted, so it confirms no context.

import type { FoldedTimeline } from "../replay/folded-timeline.ts";
import type { Replay } from "../replay/replay.ts";
import type { Frame } from "../runs/run.ts";
import { isPlain } from "../values/entries.ts";
import { frameConfirms } from "./check/confirm.ts";

/** Why one machine's states may not be what happened. */
export interface Doubt {
  reasons: string[];
  /** The first position that is in doubt, where that isn't the start. */
  from?: number;
  /** What is left of them at each position whose state a frame confirms. */
  confirmed: Record<number, string[]>;
}

/** By machine. One that rests on no guess is left out. */
export type Doubts = Record<string, Doubt>;

/** Gives the run's frames if today's code matches them all, and otherwise none. It is asked only where in doubt. */
export type MatchingFrames = () => Promise<Frame[]>;

/** Each costs a render for every state of the machine. The latest are tried. */
const MOST_FRAMES = 200;

function describe(guess: string): string {
  if (guess.startsWith("process.env.")) return `${guess}, a credential that is withheld (pass it with --env)`;
  return `${guess.replace(/^a read of /, "the file ")}, which a replay can't know`;
}

function holdsData(timeline: FoldedTimeline, position: number): boolean {
  const { context, result } = timeline.cursorAt(position) ?? {};
  const isEmpty = context === undefined || (isPlain(context) && Object.keys(context).length === 0);
  return !isEmpty || result !== undefined;
}

/** With `only`, no other position is tried against the frames. */
export async function doubtsOf(replay: Replay, matchingFrames: MatchingFrames, only?: number): Promise<Doubts> {
  if (replay.system) {
    const ofWhatIf = replay.system
      .doubts()
      .map(({ actor, reason, from }) => [actor, { reasons: [reason], from, confirmed: {} }]);
    return Object.fromEntries(ofWhatIf);
  }
  const folded = [...replay.folded.values()];
  const host = replay.file?.host;
  const unknowns = folded.flatMap(({ declaration }) => host?.lifted.makingOf(declaration.machine)?.unknowns ?? []);
  const guesses = [...new Set([...(host?.guesses.names() ?? []), ...unknowns].map(describe))];
  if (guesses.length === 0 || folded.length === 0) return {};
  const reasons = guesses.map((guess) => `The state may depend on ${guess}.`);
  const aboutContext = guesses.map((guess) => `The frames confirm the state, but its context may depend on ${guess}.`);
  const all = (await matchingFrames()).filter(({ horizon }) => horizon !== null);
  const frames = all.filter(({ horizon }) => only === undefined || replay.positionOf(horizon) === only);

  function doubtOf(timeline: FoldedTimeline): Doubt {
    const confirmed: Doubt["confirmed"] = {};
    for (const frame of frames.slice(-MOST_FRAMES)) {
      const position = replay.positionOf(frame.horizon);
      if (position in confirmed || !frameConfirms(replay, timeline, frame)) continue;
      confirmed[position] = holdsData(timeline, position) ? aboutContext : [];
    }
    return { reasons, confirmed };
  }

  return Object.fromEntries(folded.map((timeline) => [timeline.id, doubtOf(timeline)]));
}
