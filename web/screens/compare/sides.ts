export const SIDES = ["a", "b"] as const;

export type Side = (typeof SIDES)[number];

/** One value for each of the two runs. */
export type Both<Value> = Record<Side, Value>;
