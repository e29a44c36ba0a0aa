import { familyOf } from "../../../shared/queries/views/actors.ts";
import type { SystemView } from "../../../shared/replay/actor-system.ts";

/** The world outside the system, as a sender's number. */
export const OUTSIDE = -1;

/** Where the rows have no more parties than this, each keeps its column throughout. */
const MOST_FIXED = 8;

function inTreeOrder(system: SystemView, parties: Set<number>): number[] {
  const numbers = [OUTSIDE, ...familyOf(system).ordered.map(({ number }) => number)];
  return numbers.filter((number) => parties.has(number));
}

/** The senders and receivers of the rows with those indexes, by their numbers. */
export function partiesOf(system: SystemView, indexes: number[]): number[] {
  return inTreeOrder(system, new Set(indexes.flatMap((index) => [system.senders[index], system.receivers[index]])));
}

/** The parties of all the rows, or of the matching ones. Undefined where they are too many to draw at once. */
export function fixedParties(system: SystemView, matches: Int32Array | undefined): number[] | undefined {
  const parties = new Set<number>();
  for (const index of matches ?? system.receivers.keys()) {
    parties.add(system.senders[index]).add(system.receivers[index]);
    if (parties.size > MOST_FIXED) return undefined;
  }
  return inTreeOrder(system, parties);
}
