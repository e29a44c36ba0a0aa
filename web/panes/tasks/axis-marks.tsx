import { memo, type ReactElement } from "react";
import type { AxisStretch, TimeAxis } from "../../../shared/analysis/tasks/time-axis.ts";
import { duration, timeText } from "../../../shared/values/amounts.ts";
import { remembered } from "../../../shared/values/groups.ts";
import { placeOn } from "./task-line.tsx";

const MOST_FOLDS_DRAWN = 100;
/** The share of the axis that a label needs. */
const LABEL_ROOM = 0.14;

const knownFolds = new WeakMap<TimeAxis, AxisStretch[]>();

/** The longest first. */
function foldsOf(axis: TimeAxis): AxisStretch[] {
  const folds = (): AxisStretch[] => axis.stretches.filter(({ isFolded }) => isFolded);
  return remembered(knownFolds, axis, () => folds().sort((a, b) => lengthOf(b) - lengthOf(a)));
}

const lengthOf = ({ from, to }: AxisStretch): number => to - from;

const middleOf = ({ left, width }: AxisStretch): number => left + width / 2;

/** The longest folds, as far as their labels keep clear of each other. */
function labelledFolds(axis: TimeAxis): AxisStretch[] {
  const labelled: AxisStretch[] = [];
  for (const fold of foldsOf(axis)) {
    if (labelled.every((other) => Math.abs(middleOf(other) - middleOf(fold)) >= LABEL_ROOM)) labelled.push(fold);
  }
  return labelled;
}

/** The heading of the bars: how long each fold was and, where there is room, the time that is not folded. */
export const AxisLabels = memo(function AxisLabels({ axis }: { axis: TimeAxis }): ReactElement {
  const folds = labelledFolds(axis);
  const isClear = (from: number, to: number): boolean =>
    axis.shownMs > 0 && !folds.some((fold) => middleOf(fold) > from && middleOf(fold) < to);
  return (
    <span className="task-track task-axis">
      {isClear(0, LABEL_ROOM) && <span className="task-axis-start">0</span>}
      {folds.map((fold) => (
        <span
          key={fold.from}
          className="task-fold-label"
          title={`A wait of ${timeText(lengthOf(fold))}, folded`}
          style={{ left: `${middleOf(fold) * 100}%` }}
        >
          {duration(lengthOf(fold))}
        </span>
      ))}
      {isClear(1 - 1.6 * LABEL_ROOM, 1) && <span style={{ right: 0 }}>{timeText(axis.shownMs)}</span>}
    </span>
  );
});

const Folds = memo(function Folds({ axis }: { axis: TimeAxis }): ReactElement[] {
  const drawn = foldsOf(axis).slice(0, MOST_FOLDS_DRAWN);
  return drawn.map((fold) => <i key={fold.from} className="task-fold" style={placeOn(axis, fold)} />);
});

/** The folds and the playhead, across all the lines. */
export function AxisOverlay({ axis, time, height }: { axis: TimeAxis; time?: number; height: number }): ReactElement {
  return (
    <div className="task-line task-overlay" style={{ maxHeight: height }} aria-hidden>
      <span className="task-name" />
      <span className="task-by" />
      <span className="task-track">
        <Folds axis={axis} />
        {time !== undefined && axis.stretches.length > 0 && (
          <i className="task-playhead" style={{ left: `${axis.placeOf(time) * 100}%` }} />
        )}
      </span>
    </div>
  );
}
