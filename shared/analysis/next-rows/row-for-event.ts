import { FoldedTimeline } from "../../replay/folded-timeline.ts";
import type { MachineTimeline } from "../../replay/machine-timeline.ts";
import type { Replay } from "../../replay/replay.ts";
import { code, listOf, type Sentence, say } from "../../values/sentence.ts";
import { nextRowsAt } from "./next-rows.ts";
import { probeNextRows } from "./probe.ts";

/** `handled` is an event as a transition names it, and so may end in a wildcard. */
function fits(type: string, handled: string): boolean {
  return handled.endsWith("*") ? type.startsWith(handled.slice(0, -1)) : type === handled;
}

function whyNotOffered(replay: Replay, timeline: MachineTimeline, position: number, event: string): Sentence {
  const { probed = [], silentSources = [] } =
    timeline instanceof FoldedTimeline ? probeNextRows(replay, timeline, position) : {};
  const giving = probed.find(({ events }) => events.some(({ type }) => fits(type, event)));
  if (giving?.task)
    return say`It comes from ${code(giving.task.id)}, but no result that was tried would get past its guard.`;
  if (giving)
    return say`It comes from ${code(giving.source)}, and no task that is mounted here could still write that row.`;
  const unseen = say`No source was seen to give it, on recorded and sample payloads.`;
  return silentSources.length > 0 ? say`${unseen} It may come from ${listOf(silentSources.map(code), "or")}.` : unseen;
}

/** Which of the next rows gives an event that the machine handles, by its index among them, or why none does. */
export function rowForEvent(
  replay: Replay,
  timeline: MachineTimeline,
  position: number,
  event: string,
): { index: number } | { reason: Sentence } {
  const index = nextRowsAt(replay, timeline, position).findIndex(({ events }) =>
    events.some((type) => fits(type, event)),
  );
  if (index >= 0) return { index };
  return { reason: say`${code(event)} can't be added here. ${whyNotOffered(replay, timeline, position, event)}` };
}
