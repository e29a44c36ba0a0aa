import { type PointerEvent, type ReactElement, useEffect, useRef, useState } from "react";
import { FATES } from "../../../shared/replay/fate.ts";
import { listOf, textOf } from "../../../shared/values/sentence.ts";
import { AXIS_HEIGHT, BAND_HEIGHT, type Band, coordinateAt, type Shade, xOf } from "./bands.ts";
import { draw } from "./draw.ts";
import { type Axis, coordinateOf, coordinateOfSeq, nearestPosition, type Range } from "./scale.ts";

export interface PlotProps {
  bands: Band[];
  shades: Shade[];
  axis: Axis;
  range: Range;
  /** The first is the slider's value. */
  playheads: number[];
  valueText: string;
  onSeek(seq: number, band: number): void;
  onZoom(factor: number, about: number, by?: number): void;
}

/** Counts the changes that repaint a canvas without changing its data: the theme, and the font's arrival. */
function useLook(): number {
  const [look, setLook] = useState(0);
  useEffect(() => {
    const changed = (): void => setLook((count) => count + 1);
    const scheme = matchMedia("(prefers-color-scheme: dark)");
    const observer = new MutationObserver(changed);
    observer.observe(document.documentElement, { attributeFilter: ["data-theme"] });
    scheme.addEventListener("change", changed);
    void document.fonts.ready.then(changed);
    return () => {
      observer.disconnect();
      scheme.removeEventListener("change", changed);
    };
  }, []);
  return look;
}

/** What is under the pointer, from what the timeline already holds. No user code runs for it. */
function describe(bands: Band[], { view }: Band, position: number): string[] {
  const seq = position === 0 ? -1 : view.seqs[position - 1];
  const own = bands.filter((band) => band.view === view);
  const machine = own.find((band) => band.kind === "rows")?.machine;
  const fate = FATES[machine?.fates[position - 1] ?? -1];
  const states = own.flatMap((band) => {
    if (band.kind !== "lane") return [];
    const state = band.lane.stateOf[band.machine.configurationNumbers[position]];
    return band.lane.states[state]?.label ?? [];
  });
  const frames = own.flatMap((band) =>
    band.kind === "frames" ? band.notes.filter((note) => note.seq === seq).map(({ text }) => text) : [],
  );
  const running = own.flatMap((band) => (band.kind === "tasks" ? band.blocks : []));
  const tasks = running.filter(({ start, end }) => start <= position && position < end).map(({ label }) => label);
  const time = position > 0 ? new Date(view.times[position - 1]).toLocaleTimeString() : undefined;
  return [
    [position === 0 ? "The start" : `Row ${seq}`, fate, time].filter(Boolean).join(" · "),
    states.join(", "),
    textOf(listOf(tasks)),
    ...frames,
  ].filter(Boolean);
}

/** How far a turn of the wheel pans. Zero where it zooms. */
function sidewaysOf({ shiftKey, deltaX, deltaY }: WheelEvent): number {
  if (shiftKey) return deltaY || deltaX;
  return Math.abs(deltaX) > Math.abs(deltaY) ? deltaX : 0;
}

export function Plot({ bands, shades, axis, range, playheads, valueText, onSeek, onZoom }: PlotProps): ReactElement {
  const plot = useRef<HTMLDivElement>(null);
  const canvas = useRef<HTMLCanvasElement>(null);
  const [width, setWidth] = useState(0);
  const [tip, setTip] = useState<{ x: number; y: number; lines: string[] }>();
  const drag = useRef<{ band: number; x: number; pans: boolean }>(undefined);
  const look = useLook();
  const scale = { range, width };

  useEffect(() => {
    const observer = new ResizeObserver(([entry]) => setWidth(entry.contentRect.width));
    observer.observe(plot.current as HTMLElement);
    return () => observer.disconnect();
  }, []);
  // biome-ignore lint/correctness/useExhaustiveDependencies: `look` stands for the colours that `draw` reads.
  useEffect(() => {
    if (canvas.current && width > 0) draw(canvas.current, { bands, shades, axis, range, width });
  }, [bands, shades, axis, range, width, look]);
  useEffect(() => {
    const element = plot.current as HTMLElement;
    const onWheel = (event: WheelEvent): void => {
      event.preventDefault();
      const about = coordinateAt({ range, width }, event.clientX - element.getBoundingClientRect().left);
      const sideways = sidewaysOf(event);
      onZoom(sideways ? 1 : Math.exp(event.deltaY / 300), about, (sideways * (range.to - range.from)) / width);
    };
    element.addEventListener("wheel", onWheel, { passive: false });
    return () => element.removeEventListener("wheel", onWheel);
  }, [range, width, onZoom]);

  function onPointer(event: PointerEvent<HTMLDivElement>): void {
    const box = event.currentTarget.getBoundingClientRect();
    const under = Math.max(
      0,
      Math.min(bands.length - 1, Math.floor((event.clientY - box.top - AXIS_HEIGHT) / BAND_HEIGHT)),
    );
    if (event.type === "pointerdown") {
      event.currentTarget.setPointerCapture(event.pointerId);
      drag.current = { band: under, x: event.clientX, pans: event.shiftKey || event.button === 1 };
    }
    const coordinate = coordinateAt(scale, event.clientX - box.left);
    const held = drag.current;
    // Past the end of one run, another may go on.
    const own = bands[held?.band ?? under];
    const band = held && coordinate > coordinateOf(own.view, axis, own.view.seqs.length) ? longest(bands) : own;
    const position = nearestPosition(band.view, axis, coordinate);
    setTip(held ? undefined : { x: event.clientX, y: box.top - 4, lines: describe(bands, band, position) });
    if (held?.pans) onZoom(1, 0, ((held.x - event.clientX) * (range.to - range.from)) / width);
    else if (held) onSeek(coordinateOf(band.view, "row", position), held.band);
    if (held) held.x = event.clientX;
  }

  const { view } = longest(bands);
  const release = (): void => {
    drag.current = undefined;
  };
  return (
    <div
      ref={plot}
      className="plot"
      style={{ height: AXIS_HEIGHT + bands.length * BAND_HEIGHT }}
      role="slider"
      tabIndex={0}
      aria-label="Timeline"
      aria-valuemin={-1}
      aria-valuemax={Math.max(coordinateOf(view, "row", view.seqs.length), playheads[0])}
      aria-valuenow={playheads[0]}
      aria-valuetext={valueText}
      onPointerDown={onPointer}
      onPointerMove={onPointer}
      onPointerUp={release}
      onPointerCancel={release}
      onPointerLeave={() => setTip(undefined)}
    >
      <canvas ref={canvas} />
      {["first", "second"].map(
        (tone, index) =>
          playheads[index] !== undefined && (
            <div
              key={tone}
              className="playhead"
              data-tone={tone}
              style={{ translate: `${xOf(scale, coordinateOfSeq(view, axis, playheads[index]))}px` }}
            >
              <b>{playheads[index] < 0 ? "⇤" : playheads[index]}</b>
            </div>
          ),
      )}
      {tip && (
        <div className="card plot-tip" style={{ left: Math.min(tip.x, innerWidth - 120), top: tip.y }}>
          {tip.lines.map((text) => (
            <span key={text}>{text}</span>
          ))}
        </div>
      )}
    </div>
  );
}

function longest(bands: Band[]): Band {
  return bands.reduce((best, band) => ((band.view.seqs.at(-1) ?? -1) > (best.view.seqs.at(-1) ?? -1) ? band : best));
}
