import type { Cursor } from "../../machine/xstate/configuration.ts";
import { FoldedTimeline } from "../../replay/folded-timeline.ts";
import type { MachineTimeline } from "../../replay/machine-timeline.ts";
import { deepEqual } from "../../values/equal.ts";

/**
 * A row can change a machine with no event, where the render after it gives the machine another input or other
 * sources. This is the state that the machine had before such a row, and undefined for any other row.
 */
export function stateBeforeRefold(timeline: MachineTimeline, position: number): Cursor | undefined {
  if (!(timeline instanceof FoldedTimeline) || timeline.followsFromRows) return undefined;
  const had = timeline.cursorAt(position - 1);
  const refolded = timeline.cursorBefore(position);
  if (!had || !refolded) return undefined;
  const isSame = had.configuration.key === refolded.configuration.key && deepEqual(had.context, refolded.context);
  return isSame ? undefined : had;
}
