/** What one row did to one machine. A row with several events shows the first of this list that applies. */
export const FATES = [
  "failed",
  "moved",
  "updated",
  "blocked",
  "ignored",
  "late",
  "invalid",
  "skipped",
  "unread",
] as const;

export type Fate = (typeof FATES)[number];

/** A fate's number is its index in `FATES`. Rows past a failure have none. */
export const NO_FATE = 255;

export const FATE_NUMBERS = Object.fromEntries(FATES.map((fate, index) => [fate, index])) as Record<Fate, number>;

/** The row was meant for the machine and did nothing, or broke it. */
export const PROBLEM_FATES: readonly Fate[] = ["failed", "blocked", "ignored", "late", "invalid"];

/** The row changed neither state nor context, whether or not it was meant for the machine. */
export const NO_EFFECT_FATES: readonly Fate[] = [...PROBLEM_FATES, "skipped", "unread"];
