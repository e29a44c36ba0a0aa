import type { FrameView, SomeTasks } from "../../../shared/queries/views/frame-views.ts";
import { ordinal } from "../../../shared/values/amounts.ts";
import { code, listOf, type Sentence, say } from "../../../shared/values/sentence.ts";
import { timeOfDay } from "../../controls/time-of-day.ts";
import { framesAtRow } from "../../state/frame-steps.ts";

function sayTasks({ names, count }: SomeTasks): Sentence {
  const rest = count > names.length ? [`${(count - names.length).toLocaleString("en-US")} more`] : [];
  return listOf([...names.map(code), ...rest]);
}

function sayMounts({ mounted, kept }: FrameView): Sentence {
  if (mounted.count === 0) return kept.count === 0 ? say`It mounted no task.` : say`It kept ${sayTasks(kept)} mounted.`;
  return say`It mounted ${sayTasks(mounted)}${kept.count > 0 ? say`, and kept ${sayTasks(kept)}` : []}.`;
}

/** A frame's title, with its time, and a sentence for each fact of it. */
export function describeFrame(frames: FrameView[], frame: FrameView): { title: string; facts: Sentence[] } {
  const { frameNo, at, seq, isOutdated } = frame;
  const [first, end] = framesAtRow(frames, seq);
  const which =
    end - first > 1
      ? `The ${ordinal(frames.indexOf(frame, first) - first + 1)} of ${end - first} renders`
      : "The render";
  const facts = [say`${which} ${seq < 0 ? "before the first row" : `after row ${seq}`}.`, sayMounts(frame)];
  if (isOutdated) facts.push(say`A retry has since replaced a row that it holds.`);
  return { title: `Frame ${frameNo} · ${timeOfDay(at)}`, facts };
}
