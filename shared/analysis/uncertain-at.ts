import type { Doubts } from "./uncertainty.ts";

/** Why a machine's state at that position is uncertain. Undefined where it isn't. */
export function uncertainAt(doubts: Doubts, machine: string, position: number): string[] | undefined {
  if (!Object.hasOwn(doubts, machine)) return undefined;
  const { reasons, confirmed, from = 0 } = doubts[machine];
  if (position < from) return undefined;
  const left = confirmed[position] ?? reasons;
  return left.length > 0 ? left : undefined;
}
