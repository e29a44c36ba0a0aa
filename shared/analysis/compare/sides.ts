export const SIDES = ["a", "b"] as const;

export type Side = (typeof SIDES)[number];

export function otherSide(side: Side): Side {
  return side === "a" ? "b" : "a";
}

/** One value for each of the two runs. */
export type Both<Value> = Record<Side, Value>;

/** The machine to compare unless one is chosen: A's first that B has too. */
export function sharedMachine(inA: string[], inB: string[]): string | undefined {
  return inA.find((id) => inB.includes(id));
}
