// The verdicts on a row for which the machine took no step.
import type { FoldError } from "../../fold/fold-error.ts";
import type { MachineEvent } from "../../machine/event.ts";
import type { Locator } from "../../machine/locate/locator.ts";
import type { Fate } from "../../replay/fate.ts";
import type { FoldedTimeline } from "../../replay/folded-timeline.ts";
import type { MachineTimeline } from "../../replay/machine-timeline.ts";
import type { Replay } from "../../replay/replay.ts";
import { hasCode } from "../../values/error.ts";
import { code, rowLink, say, textOf } from "../../values/sentence.ts";
import { finishedAt } from "../active-states.ts";
import { describeIssues, describeSource } from "../describe-source.ts";
import { mapRow } from "../rehearse.ts";
import { locateCallback, locatePlace } from "./breach.ts";
import { placeOfState } from "./fate-places.ts";
import { explainUnread } from "./unread.ts";
import { type Verdict, verdict } from "./verdict.ts";

export function explainFailed(timeline: MachineTimeline, failure: FoldError | null, locator?: Locator): Verdict {
  const headline = hasCode(failure, "FOLD_NEVER_ENDS") ? "Failed: it never ends" : "Failed";
  const location = locateCallback(timeline, failure?.callback ?? null, locator);
  return { ...verdict("failed", null, headline, [failure?.message ?? ""], failure?.reason ?? ""), location };
}

export function explainLate(
  timeline: MachineTimeline,
  position: number,
  event: MachineEvent,
  locator?: Locator,
): Verdict {
  const finish = rowLink(finishedAt(timeline, position));
  const text = say`The machine had finished at ${finish}, so ${code(event.type)} was dropped.`;
  const location = locator
    ? locatePlace(timeline, placeOfState(timeline, timeline.configurationAt(position)), locator)
    : null;
  return {
    ...verdict("late", event, "Late: the machine had finished", text, textOf(say`finished at ${finish}`)),
    location,
  };
}

export function explainNoEvent(replay: Replay, timeline: FoldedTimeline, position: number, locator?: Locator): Verdict {
  const result = timeline.resultAt(position);
  const row = replay.rows[position - 1];
  const fate = result.outcomeAt(row.seq).fate as Fate;
  if (fate === "unread") return explainUnread(result, row, locator);
  const { id, sources } = result.declaration;
  const { rejections, silent } = mapRow(result, row);
  const index = rejections[0]?.source ?? silent[0] ?? 0;
  const source = describeSource(sources[index], result.window);
  const location = locator?.source(id, index, sources.length) ?? null;
  if (fate === "skipped") {
    const text = say`The mapper of ${code(source)} returned no event.`;
    return { ...verdict(fate, null, "Skipped by its mapper", text, `${source} gave no event`), location };
  }
  const reasons = describeIssues(rejections[0]?.issues ?? []) || "it gave no reason";
  const text = say`The schema of ${code(source)} rejected it. ${reasons}.`;
  return { ...verdict(fate, null, "Invalid payload", text, reasons), location };
}
