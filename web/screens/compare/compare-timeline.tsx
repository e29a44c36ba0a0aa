import { type ReactElement, useMemo } from "react";
import { type Both, SIDES, type Side } from "../../../shared/analysis/compare/sides.ts";
import type { PlacedTask } from "../../../shared/analysis/tasks/placed-task.ts";
import type { MachineView, RunView } from "../../../shared/queries/views/run-view.ts";
import { useIsShortWindow } from "../../controls/use-media.ts";
import { type Band, bandsOf, type Shade } from "../../panes/timeline/bands.ts";
import { Timeline } from "../../panes/timeline/timeline.tsx";
import { TONES } from "./side-chart.tsx";
import type { Playheads } from "./use-playheads.ts";

interface CompareTimelineProps {
  views: Both<RunView>;
  machines: Both<MachineView | undefined>;
  tasks: Both<PlacedTask[] | undefined>;
  seqs: Both<number>;
  playheads: Playheads;
  /** Whether one seq says where both runs stand. */
  haveOneSeq: boolean;
  firstDifference: number | undefined;
}

/** In a short window, a run has only its top lane and its rows, so that the panes keep some room. */
function useBands(side: Side, { views, machines, tasks }: CompareTimelineProps): Band[] {
  const isShort = useIsShortWindow();
  const [view, machine, placed] = [views[side], machines[side], tasks[side]];
  return useMemo(() => {
    const bands = bandsOf(view, machine, placed, `${side.toUpperCase()} `);
    return bands.filter(({ kind }, index) => !isShort || index === 0 || kind === "rows");
  }, [side, view, machine, placed, isShort]);
}

function SideReadout({ side, seq }: { side: Side; seq: number }): ReactElement {
  return (
    <b className={TONES[side]}>
      {side.toUpperCase()} {seq < 0 ? "start" : `row ${seq.toLocaleString("en-US")}`}{" "}
    </b>
  );
}

/** Both runs' lanes, under one transport. */
export function CompareTimeline(props: CompareTimelineProps): ReactElement {
  const { seqs, playheads, haveOneSeq, firstDifference = -1 } = props;
  const { isLinked, steered } = playheads;
  const ofA = useBands("a", props);
  const ofB = useBands("b", props);
  const bands = useMemo(() => [...ofA, ...ofB], [ofA, ofB]);
  const shades = useMemo(
    (): Shade[] =>
      firstDifference < 0 ? [] : [{ from: -1, to: firstDifference, text: "first difference", tone: "second" }],
    [firstDifference],
  );

  function sideOfBand(band: number | undefined): Side | undefined {
    if (band === undefined) return undefined;
    return band < ofA.length ? "a" : "b";
  }
  const moved = isLinked ? SIDES : [steered];
  const steering = SIDES.map((side) => (
    <button
      key={side}
      type="button"
      className="button"
      aria-pressed={steered === side}
      onClick={() => playheads.steer(side)}
    >
      Step {side.toUpperCase()}
    </button>
  ));
  return (
    <Timeline
      {...{ bands, shades }}
      // With `onStep`, this says only whether playing has reached the end.
      target={() => (playheads.isAtEnd() ? Number.POSITIVE_INFINITY : -1)}
      playheads={haveOneSeq ? [Math.max(seqs.a, seqs.b)] : [seqs.a, seqs.b]}
      valueText={`A at row ${seqs.a}, B at row ${seqs.b}`}
      readout={haveOneSeq ? undefined : moved.map((side) => <SideReadout key={side} side={side} seq={seqs[side]} />)}
      onSeek={(seq, band) => playheads.seek(seq, sideOfBand(band))}
      onStep={playheads.step}
      tools={!isLinked && steering}
    />
  );
}
