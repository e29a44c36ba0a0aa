import type { Difference } from "./differences.ts";
import { ABSENT, formatPath, type Path, valueAt } from "./entries.ts";

/**
 * Hides the secrets in a value before it is shown or shortened. A part may be secret only by what lies around it, so
 * it comes with the `whole` in which `path` leads to it.
 */
export type Mask = (value: unknown, path: Path, whole?: unknown) => unknown;

export const unmasked: Mask = (value) => value;

/**
 * Masks the differences that were found between two wholes. That comes after comparing, as two secrets look the same.
 * A list of numbers that is masked as one thing differs as one thing.
 */
export function maskDifferences(found: Difference[], wholes: { a: unknown; b: unknown }, mask: Mask): Difference[] {
  if (mask === unmasked) return found;
  const shown = (value: unknown, path: Path, whole: unknown): unknown =>
    value === ABSENT ? value : mask(value, path, whole);
  const masked = ({ path, a, b }: Difference): Difference => ({
    path,
    a: shown(a, path, wholes.a),
    b: shown(b, path, wholes.b),
  });

  const byPath = new Map<string, Difference>();
  for (const difference of found) {
    const path = difference.path.slice(0, -1);
    if (byPath.has(formatPath(path))) continue;
    const own = masked(difference);
    const hidesNumber = (side: "a" | "b"): boolean => typeof difference[side] === "number" && isText(own[side]);
    const holder =
      hidesNumber("a") || hidesNumber("b")
        ? masked({ path, a: valueAt(wholes.a, path), b: valueAt(wholes.b, path) })
        : undefined;
    const chosen = holder && (isText(holder.a) || isText(holder.b)) ? holder : own;
    byPath.set(formatPath(chosen.path), chosen);
  }
  return [...byPath.values()];
}

function isText(value: unknown): boolean {
  return typeof value === "string";
}
