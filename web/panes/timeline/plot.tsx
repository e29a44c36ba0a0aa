import { type PointerEvent, type ReactElement, useEffect, useMemo, useRef, useState } from "react";
import type { FrameView } from "../../../shared/queries/views/frame-views.ts";
import { textOf } from "../../../shared/values/sentence.ts";
import { AXIS_HEIGHT, BAND_HEIGHT, type Band, coordinateAt, type Shade, xOf } from "./bands.ts";
import { describeFrame } from "./describe-frame.ts";
import { describeRow } from "./describe-row.ts";
import { Drawer } from "./draw.ts";
import { FRAME_SPACING, FramePoints } from "./frame-points.ts";
import { type Axis, coordinateOf, coordinateOfSeq, nearestPosition, type Range } from "./scale.ts";

export interface PlotProps {
  bands: Band[];
  shades: Shade[];
  axis: Axis;
  range: Range;
  /** The first is the slider's value. */
  playheads: number[];
  valueText: string;
  /** The frame that is ringed. */
  frame?: FrameView;
  onFrame?(frame: FrameView): void;
  onSeek(seq: number, band: number): void;
  onZoom(factor: number, about: number, by?: number): void;
}

/** Half of the widest tip. */
const TIP_REACH = 195;

function frameTip(frames: FrameView[], frame: FrameView): string[] {
  const { title, facts } = describeFrame(frames, frame);
  return [title, ...facts.map(textOf)];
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

/** How far a turn of the wheel pans. Zero where it zooms. */
function sidewaysOf({ shiftKey, deltaX, deltaY }: WheelEvent): number {
  if (shiftKey) return deltaY || deltaX;
  return Math.abs(deltaX) > Math.abs(deltaY) ? deltaX : 0;
}

export function Plot(props: PlotProps): ReactElement {
  const { bands, shades, axis, range, playheads, valueText, frame, onFrame, onSeek, onZoom } = props;
  const plot = useRef<HTMLDivElement>(null);
  const canvas = useRef<HTMLCanvasElement>(null);
  const [width, setWidth] = useState(0);
  const [tip, setTip] = useState<{ x: number; y: number; lines: string[]; frame?: FrameView }>();
  const drag = useRef<{ band: number; x: number; pans: boolean; ofFrames: boolean }>(undefined);
  const look = useLook();
  const scale = { axis, range, width };
  const frameBand = bands.find((band) => band.kind === "frames");
  const points = frameBand && new FramePoints(frameBand, scale);

  useEffect(() => {
    const observer = new ResizeObserver(([entry]) => setWidth(entry.contentRect.width));
    observer.observe(plot.current as HTMLElement);
    return () => observer.disconnect();
  }, []);
  // biome-ignore lint/correctness/useExhaustiveDependencies: `look` stands for the colours that a drawer reads.
  const drawer = useMemo(() => new Drawer(), [look]);
  useEffect(() => {
    // Just before the frame, as drawing text makes the browser lay the page out.
    const request = requestAnimationFrame(() => {
      if (canvas.current && width > 0) drawer.draw(canvas.current, { bands, shades, axis, range, width });
    });
    return () => cancelAnimationFrame(request);
  }, [bands, shades, axis, range, width, drawer]);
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
    const x = event.clientX - box.left;
    const nearest = points?.nearest(x) ?? -1;
    const nearestFrame = frameBand?.frames[nearest];
    const isOnFrame =
      points && nearestFrame && bands[under] === frameBand && Math.abs(points.xAt(nearest) - x) <= FRAME_SPACING;
    if (event.type === "pointerdown") {
      event.currentTarget.setPointerCapture(event.pointerId);
      drag.current = {
        band: under,
        x: event.clientX,
        pans: event.shiftKey || event.button === 1,
        ofFrames: Boolean(isOnFrame),
      };
    }
    const coordinate = coordinateAt(scale, x);
    const held = drag.current;
    // Past the end of one run, another may go on.
    const own = bands[held?.band ?? under];
    const band = held && coordinate > coordinateOf(own.view, axis, own.view.seqs.length) ? longest(bands) : own;
    const position = nearestPosition(band.view, axis, coordinate);
    const place = { x: event.clientX, y: box.top - 4 };
    if (held) setTip(undefined);
    else if (isOnFrame) setTip({ ...place, lines: frameTip(frameBand.frames, nearestFrame), frame: nearestFrame });
    else setTip({ ...place, lines: describeRow(bands, band, position) });
    if (held?.pans) onZoom(1, 0, ((held.x - event.clientX) * (range.to - range.from)) / width);
    else if (held?.ofFrames && nearestFrame) onFrame?.(nearestFrame);
    else if (held) onSeek(coordinateOf(band.view, "row", position), held.band);
    if (held) held.x = event.clientX;
  }

  function ring(ringed: FrameView | undefined, tone: string): ReactElement | null {
    const index = ringed && frameBand ? frameBand.frames.indexOf(ringed) : -1;
    if (!points || index < 0) return null;
    const top = AXIS_HEIGHT + (bands.indexOf(frameBand) + 0.5) * BAND_HEIGHT;
    return <i className="frame-ring" data-tone={tone} style={{ left: points.xAt(index), top }} />;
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
      data-on-frame={tip?.frame && true}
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
      {ring(tip?.frame, "hovered")}
      {ring(frame, "chosen")}
      {tip && (
        <div
          className="card plot-tip"
          style={{ left: Math.max(TIP_REACH, Math.min(tip.x, innerWidth - TIP_REACH)), top: tip.y }}
        >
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
