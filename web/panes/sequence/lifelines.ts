import { familyOf, standingAt } from "../../../shared/queries/views/actors.ts";
import type { SystemView } from "../../../shared/replay/actor-system.ts";
import { remembered } from "../../../shared/values/groups.ts";

/** The world outside the system, as a sender's number. */
export const OUTSIDE = -1;

/** Where the rows have no more parties than this, each keeps its column throughout. */
const MOST_FIXED = 8;

const MOST_IDLE_COLUMNS = 2;

const treeRanks = new WeakMap<SystemView, Map<number, number>>();

function inTreeOrder(system: SystemView, parties: Set<number>): number[] {
  const rank = (): Map<number, number> => new Map(familyOf(system).ordered.map(({ number }, at) => [number, at]));
  const ranks = remembered(treeRanks, system, rank);
  const known = [...parties].filter((party) => party === OUTSIDE || ranks.has(party));
  return known.sort((a, b) => (ranks.get(a) ?? -1) - (ranks.get(b) ?? -1));
}

/** The senders and receivers of the rows with those indexes, by their numbers. */
export function partiesOf(system: SystemView, indexes: number[]): number[] {
  return inTreeOrder(system, new Set(indexes.flatMap((index) => [system.senders[index], system.receivers[index]])));
}

/**
 * Gives each party a column. So that a step moves no message, one that comes into view takes the column of one that has
 * left. After a jump they are in the order given.
 */
export function steadyColumns(before: number[], parties: number[]): number[] {
  const newcomers = parties.filter((party) => !before.includes(party));
  const idle = before.length - parties.length;
  if (newcomers.length > parties.length / 2 || newcomers.includes(OUTSIDE) || idle > MOST_IDLE_COLUMNS) return parties;
  const hasLeft = (party: number): boolean => party !== OUTSIDE && !parties.includes(party);
  const kept = before.map((party) => (hasLeft(party) ? (newcomers.shift() ?? party) : party));
  return [...kept, ...newcomers];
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

/** Where a party's lifeline is drawn beside the rows with those indexes: from which of them, and for how many. */
export function livingStretches(
  system: SystemView,
  party: number,
  indexes: number[],
): { first: number; rows: number }[] {
  const stretches: { first: number; rows: number }[] = [];
  for (const [offset, index] of indexes.entries()) {
    const takesPart = party === OUTSIDE || party === system.senders[index] || party === system.receivers[index];
    if (!takesPart && standingAt(system, system.actors[party], index)?.status !== "active") continue;
    const last = stretches.at(-1);
    if (last && last.first + last.rows === offset) last.rows++;
    else stretches.push({ first: offset, rows: 1 });
  }
  return stretches;
}
