import { otherClocks } from "../../fold/other-clocks.ts";
import type { Cursor } from "../../machine/xstate/configuration.ts";
import { type Difference, differences } from "../../values/differences.ts";
import { ABSENT, type Path } from "../../values/entries.ts";
import type { Mismatch } from "./mismatch.ts";

/** A step that agrees but for the clock is mostly cleared by the first or the second. */
const CLOCKS = 32;

export const OUTPUT_KEY = "(output)";

function overlap(a: Path, b: Path): boolean {
  return a.every((key, depth) => depth >= b.length || String(key) === String(b[depth]));
}

/** Where a key comes or goes, the keys themselves vary, and so does all of their holder. */
function varyingPaths(a: Cursor, b: Cursor): Path[] {
  const inOutput = differences({ [OUTPUT_KEY]: a.result }, { [OUTPUT_KEY]: b.result });
  return [...differences(a.context, b.context), ...inOutput].map((each) =>
    each.a === ABSENT || each.b === ABSENT ? each.path.slice(0, -1) : each.path,
  );
}

/** The differences in fields that come out the same whatever the time and the random numbers. */
export function apartFromClock({ replay, trial, index, differences: found }: Mismatch): Difference[] {
  const { position } = replay.actor.entries[index];
  let left = found;
  for (const clock of otherClocks(replay.timeAt(position), CLOCKS)) {
    const other = replay.tryAgain(position, trial, clock).after;
    const varying = other ? varyingPaths(trial.after as Cursor, other) : [];
    left = left.filter(({ path }) => !varying.some((each) => overlap(path, each)));
    if (left.length === 0) break;
  }
  return left;
}
