import type { Cursor } from "../../machine/xstate/configuration.ts";
import { fateOfRefold } from "../../replay/changing-declaration.ts";
import type { Fate } from "../../replay/fate.ts";
import { FoldedTimeline } from "../../replay/folded-timeline.ts";
import type { MachineTimeline } from "../../replay/machine-timeline.ts";
import type { Change } from "../../values/changes.ts";
import { say } from "../../values/sentence.ts";
import { leavesOf, sayStates, shortName } from "../active-states.ts";
import { briefChanges } from "./step-verdict.ts";
import { type Verdict, verdict } from "./verdict.ts";

/**
 * A row can change a machine with no event, where the render after it gives the machine another input or other
 * sources. This is the state that the machine had before such a row, and undefined for any other row.
 */
export function stateBeforeRefold(timeline: MachineTimeline, position: number): Cursor | undefined {
  if (!(timeline instanceof FoldedTimeline) || timeline.followsFromRows) return undefined;
  const had = timeline.cursorAt(position - 1);
  return fateOfRefold(had, timeline.cursorBefore(position)) && had;
}

/** `had` is what `stateBeforeRefold` gave. */
export function explainRefolded(timeline: MachineTimeline, position: number, had: Cursor, changes: Change[]): Verdict {
  const refolded = timeline.cursorBefore(position) as Cursor;
  const fate = fateOfRefold(had, refolded) as Fate;
  const leaves = leavesOf(timeline, refolded.configuration.active);
  const effect = fate === "moved" ? say`take it to ${sayStates(timeline, leaves)}` : say`give it another context`;
  const text = say`After this row the workflow declares the machine differently, so the earlier rows ${effect}.`;
  const brief = changes.length > 0 ? `folded again: ${briefChanges(changes, 1)}` : "folded again";
  const destination = fate === "moved" ? leaves.map(shortName).join(", ") : null;
  return { ...verdict(fate, null, "Folded again", text, brief), destination };
}
