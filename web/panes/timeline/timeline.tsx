import { ChevronFirst, ChevronLast, ChevronLeft, ChevronRight, Pause, Play, ZoomIn, ZoomOut } from "lucide-react";
import { type ReactElement, type ReactNode, useCallback, useEffect, useMemo, useRef, useState } from "react";
import "./timeline.css";
import { countUpTo } from "../../../shared/values/sorted.ts";
import { useCommands } from "../../state/commands.ts";
import { Plot, type PlotProps } from "./plot.tsx";
import { placeAmong } from "./row-place.ts";
import { type Axis, coordinateOfSeq, extentOf, type Range, zoomed } from "./scale.ts";
import { Tool } from "./tool.tsx";

interface TimelineProps extends Pick<PlotProps, "bands" | "shades" | "playheads" | "valueText" | "frame" | "onFrame"> {
  /** The seq that was last asked for. The playhead may be a step behind it. */
  target(): number;
  /** `band` is where the pointer went down, if it was the pointer. */
  onSeek(seq: number, band?: number): void;
  /** Moves by that many rows, where those are not simply the next seqs. */
  onStep?(by: number): void;
  /** Shown in place of the playhead's row. */
  readout?: ReactNode;
  /** Whether rows can also be spread out by time. */
  timed?: boolean;
  /** Shown after the playhead's row. */
  status?: ReactNode;
  /** Shown at the far end. */
  tools?: ReactNode;
}

const PLAY_MS = 650;
/** However long a run is, playing it takes about this many steps. */
const MOST_PLAY_STEPS = 600;

export function Timeline({
  bands,
  shades,
  playheads,
  valueText,
  frame,
  onFrame,
  target,
  onSeek,
  onStep,
  readout,
  timed,
  status,
  tools,
}: TimelineProps): ReactElement {
  const [axis, setAxis] = useState<Axis>("row");
  const [zoom, setZoom] = useState<Range>();
  const [playing, setPlaying] = useState(false);
  const views = useMemo(() => [...new Set(bands.map(({ view }) => view))], [bands]);
  const extent = useMemo(() => {
    const blocks = bands.flatMap((band) => (band.kind === "tasks" ? band.blocks : []));
    const until = blocks.reduce((latest, { periods }) => Math.max(latest, periods.at(-1)?.to ?? 0), 0);
    return extentOf(views, axis, until);
  }, [views, bands, axis]);
  const range = zoom ?? extent;
  const top = Math.max(...views.map(({ seqs }) => seqs.at(-1) ?? -1));
  const longest = views.find(({ seqs }) => seqs.at(-1) === top) ?? views[0];
  // As wide as at the last row, so that the bar never wraps otherwise at a step.
  const labelWidth = 15 + 2 * top.toLocaleString("en-US").length;
  const [seq] = playheads;
  const coordinate = coordinateOfSeq(views[0], axis, seq);

  const onZoom = useCallback(
    (factor: number, about: number, by?: number): void =>
      setZoom((now) => {
        const next = zoomed(now ?? extent, extent, factor, about, by);
        return next.to - next.from >= extent.to - extent.from ? undefined : next;
      }),
    [extent],
  );
  // biome-ignore lint/correctness/useExhaustiveDependencies: the view follows the playhead, but can be panned away from it.
  useEffect(() => {
    if (zoom && (coordinate < zoom.from || coordinate > zoom.to))
      onZoom(1, coordinate, coordinate - (zoom.from + zoom.to) / 2);
  }, [coordinate]);

  /** Steps over the seqs of all the runs shown, which may have gaps. */
  function stepBySeq(by: number): void {
    const from = Math.min(target(), top);
    const reached = views.map(({ seqs }) => {
      const index = by > 0 ? countUpTo(seqs, from) + by - 1 : countUpTo(seqs, from - 1) + by;
      return index < 0 ? -1 : (seqs[index] ?? top);
    });
    onSeek(by > 0 ? Math.min(...reached) : Math.max(...reached));
  }

  const step = onStep ?? stepBySeq;

  const commands = [
    { title: "First row", keys: ["Home"], run: () => onSeek(-1) },
    { title: "Previous row", keys: ["ArrowLeft"], run: () => step(-1) },
    { title: "Next row", keys: ["ArrowRight"], run: () => step(1) },
    { title: "Last row", keys: ["End"], run: () => onSeek(top) },
    { title: "Ten rows back", keys: ["PageUp"], run: () => step(-10) },
    { title: "Ten rows on", keys: ["PageDown"], run: () => step(10) },
    {
      title: "Play or pause",
      keys: [" "],
      run: () => {
        if (!playing && target() >= top) onSeek(-1);
        setPlaying(!playing);
      },
    },
    { title: "Zoom the timeline in", keys: ["]"], run: () => onZoom(0.4, coordinate) },
    { title: "Zoom the timeline out", keys: ["["], run: () => onZoom(2.5, coordinate) },
  ];
  useCommands(() => commands);
  const latest = useRef({ commands, advance: () => {} });
  const stride = Math.ceil((top + 1) / MOST_PLAY_STEPS);
  latest.current = { commands, advance: () => (target() >= top ? setPlaying(false) : step(stride)) };
  const act = useCallback(
    (title: string) => latest.current.commands.find((command) => command.title === title)?.run(),
    [],
  );
  useEffect(() => {
    const timer = playing ? setInterval(() => latest.current.advance(), top > 100 ? PLAY_MS / 6 : PLAY_MS) : undefined;
    return () => clearInterval(timer);
  }, [playing, top]);

  const names = useMemo(
    () =>
      bands.map(({ name }, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: two regions may have one name.
        <div key={index} className="clip" title={name}>
          {name}
        </div>
      )),
    [bands],
  );
  return (
    <section className="timeline pane" aria-label="Time travel">
      <div className="transport row">
        <Tool label="First row" Icon={ChevronFirst} act={act} />
        <Tool label="Previous row" Icon={ChevronLeft} act={act} />
        <button type="button" className="button primary" style={{ width: 74 }} onClick={() => act("Play or pause")}>
          {playing ? <Pause size={13} /> : <Play size={13} />}
          {playing ? "Pause" : "Play"}
        </button>
        <Tool label="Next row" Icon={ChevronRight} act={act} />
        <Tool label="Last row" Icon={ChevronLast} act={act} />
        <span className="transport-row" style={{ minWidth: `${labelWidth}ch` }}>
          {readout ?? (
            <>
              <b>{seq < 0 ? "start" : `row ${seq.toLocaleString("en-US")}`}</b>{" "}
              <span className="muted">· {placeAmong(longest.seqs, seq)}</span>
            </>
          )}
        </span>
        <span className="row transport-status">{status}</span>
        {tools}
        <span className="row transport-scale">
          <Tool label="Zoom the timeline out" Icon={ZoomOut} act={act} />
          <Tool label="Zoom the timeline in" Icon={ZoomIn} act={act} />
          {timed &&
            (["row", "time"] as const).map((each) => (
              <button
                key={each}
                type="button"
                className="button"
                aria-pressed={axis === each}
                onClick={() => {
                  setAxis(each);
                  setZoom(undefined);
                }}
              >
                by {each}
              </button>
            ))}
        </span>
      </div>
      <div className="timeline-body">
        <div className="timeline-names">{names}</div>
        <Plot {...{ bands, shades, axis, range, playheads, valueText, frame, onFrame, onSeek, onZoom }} />
      </div>
    </section>
  );
}
