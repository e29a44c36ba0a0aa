import type { Path } from "./entries.ts";

/** Hides the secrets in a value before it is shown or shortened. It is given the path that leads to the value. */
export type Mask = (value: unknown, path: Path) => unknown;

export const unmasked: Mask = (value) => value;
