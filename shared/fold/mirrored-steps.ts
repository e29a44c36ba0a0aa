import type { Cursor } from "../machine/xstate/configuration.ts";
import { differences } from "../values/differences.ts";
import { formatPath } from "../values/entries.ts";
import { mirrorOf } from "../values/mirror.ts";
import type { FoldProgress } from "./fold-method.ts";
import type { StepRunner } from "./step-runner.ts";

// Where callbacks change the context in place, each cursor that can be stepped costs a copy of all that leads to the
// change, and a guard over everything. A cursor that is only looked at can be a mirror, which costs far less.

export const STEPS_MIRRORED = 64;

export interface MirroredStep {
  /** After the step. Its values are copies, so no callback may be given them. */
  view: Cursor;
  /** What the step changed in place, such as `context.items`. */
  changed?: string;
}

function viewOf(cursor: Cursor, earlier: Cursor | undefined): Cursor {
  const context = mirrorOf(cursor.context, earlier?.context);
  return { ...cursor, context, result: mirrorOf(cursor.result, earlier?.result) };
}

function holderOfChange(before: object, after: object): string | undefined {
  const [first] = differences(before, after, 1);
  return first && formatPath(first.path.slice(0, Math.max(1, first.path.length - 1)));
}

/** The cursor as it stands, and after each step up to `to`. It is stepped in place, which the caller must undo. */
export function mirrorSteps(
  cursor: Cursor,
  to: number,
  { events, seqs }: FoldProgress,
  runner: StepRunner,
  earlier: Cursor | undefined,
): MirroredStep[] {
  let view = viewOf(cursor, earlier);
  const steps: MirroredStep[] = [{ view }];
  while (cursor.count < to) {
    const given = { context: cursor.context, event: events[cursor.count] };
    const before = { context: view.context, event: mirrorOf(given.event) };
    runner.advance(cursor, given.event, seqs[cursor.count]);
    const after = mirrorOf(given, before);
    view = viewOf(cursor, { ...view, context: after.context });
    steps.push({ view, changed: holderOfChange(before, after) });
  }
  return steps;
}
