import type { MachineView, RunView } from "../../../shared/queries/views/run-view.ts";
import { FATE_NUMBERS, FATES, NO_FATE, PROBLEM_FATES } from "../../../shared/replay/fate.ts";
import { duration } from "../../../shared/values/sentence.ts";
import { FATE_LOOKS, isFilled, SHAPES } from "../../controls/fate.tsx";
import type { Lane } from "./lanes.ts";
import { type Axis, coordinateOf, positionAt, type Range, tickStep } from "./scale.ts";

export interface Note {
  seq: number;
  text: string;
  tone: "second" | "warn" | "bad" | "muted";
}

/** One line of the timeline. */
export type Band = { name: string; view: RunView } & (
  | { kind: "lane"; machine: MachineView; lane: Lane }
  | { kind: "rows"; machine: MachineView | undefined }
  | { kind: "frames"; horizons: number[]; notes: Note[] }
);

/** A stretch of seqs behind all the bands. */
export interface Shade extends Pick<Note, "text" | "tone"> {
  from: number;
  to: number;
}

export interface Scene {
  bands: Band[];
  shades: Shade[];
  axis: Axis;
  range: Range;
  width: number;
}

export const AXIS_HEIGHT = 22;
export const BAND_HEIGHT = 21;
/** Room at each side, for a mark on the first or last row. */
const INSET = 10;
/** Rows closer than this are drawn as a summary, this many pixels at a time. */
const BUCKET = 3;
const SAMPLES = 24;
const HUES = [50, 212, 38, 290, 165, 330, 255, 190, 25, 228, 145];
/** The order in which fates win a bucket: trouble must never be hidden by its neighbours. */
const URGENCY = (
  ["failed", "invalid", "blocked", "ignored", "late", "moved", "updated", "skipped", "unread"] as const
).map((fate) => FATE_NUMBERS[fate]);

const PROBLEM_BITS = PROBLEM_FATES.reduce((bits, fate) => bits | (1 << FATE_NUMBERS[fate]), 0);

export function xOf({ range, width }: Pick<Scene, "range" | "width">, coordinate: number): number {
  return INSET + ((coordinate - range.from) / (range.to - range.from)) * (width - 2 * INSET);
}

export function coordinateAt({ range, width }: Pick<Scene, "range" | "width">, x: number): number {
  return range.from + ((x - INSET) / (width - 2 * INSET)) * (range.to - range.from);
}

/** The theme's colours, which a canvas can't read from variables by itself. */
function coloursOf(canvas: HTMLCanvasElement): Record<string, string> {
  const resolve = (value: string): string => {
    canvas.style.color = value;
    return getComputedStyle(canvas).color;
  };
  const tones = ["text", "muted", "line", "good", "warn", "bad", "second", "panel"].map((name) => [
    name,
    resolve(`var(--${name})`),
  ]);
  const hues = HUES.map((hue, index) => [index, resolve(`light-dark(hsl(${hue} 55% 84%), hsl(${hue} 36% 25%))`)]);
  return Object.fromEntries([...tones, ...hues, ["first", resolve("var(--accent)")]]);
}

export function draw(canvas: HTMLCanvasElement, scene: Scene): void {
  const height = AXIS_HEIGHT + scene.bands.length * BAND_HEIGHT;
  canvas.width = scene.width * devicePixelRatio;
  canvas.height = height * devicePixelRatio;
  const pen = canvas.getContext("2d") as CanvasRenderingContext2D;
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = "11px Inter, system-ui, sans-serif";
  pen.textBaseline = "middle";
  const painter = new Painter(pen, scene, coloursOf(canvas));
  painter.axis();
  for (const shade of scene.shades) painter.shade(shade, height);
  scene.bands.forEach((band, index) => {
    const top = AXIS_HEIGHT + index * BAND_HEIGHT;
    if (band.kind === "lane") painter.lane(band, top);
    else if (band.kind === "rows") painter.rows(band, top);
    else painter.frames(band, top);
  });
  for (const shade of scene.shades) painter.edge(shade, height);
}

class Painter {
  constructor(
    private readonly pen: CanvasRenderingContext2D,
    private readonly scene: Scene,
    private readonly colours: Record<string, string>,
  ) {}

  axis(): void {
    const { pen, scene } = this;
    const { range, axis, width, bands } = scene;
    const zero = axis === "time" ? coordinateOf(bands[0].view, axis, 0) : 0;
    const step = tickStep(axis, ((range.to - range.from) * 70) / width);
    const last = Math.min(range.to, Math.max(...bands.map(({ view }) => coordinateOf(view, axis, view.seqs.length))));
    pen.fillStyle = this.colours.muted;
    pen.textAlign = "center";
    for (let tick = Math.max(0, Math.ceil((range.from - zero) / step)) * step; tick + zero <= last; tick += step) {
      pen.fillText(
        axis === "row" ? tick.toLocaleString("en-US") : elapsed(tick, step),
        xOf(scene, tick + zero),
        AXIS_HEIGHT / 2 - 1,
      );
    }
    pen.textAlign = "left";
  }

  lane({ view, machine, lane }: Band & { kind: "lane" }, top: number): void {
    const { pen, scene } = this;
    const [first, last] = this.visible(view);
    const stateAt = (position: number): number => lane.stateOf[machine.configurationNumbers[position]] ?? -1;
    const starts = [first];
    const most = scene.width / BUCKET;
    for (let position = first + 1; position <= last && starts.length <= most; position++) {
      if (stateAt(position) !== stateAt(position - 1)) starts.push(position);
    }
    const fill = (state: number): void => {
      pen.fillStyle = this.colours[lane.states[state].colour % HUES.length];
    };
    if (starts.length > most) {
      // Too many to tell apart: each bucket shows the share of its rows that each state had.
      this.buckets(view, (x, from, to) => {
        const count = Math.min(SAMPLES, to - from + 1);
        const states = Array.from({ length: count }, (_, k) =>
          stateAt(from + Math.floor(((k * 0.618) % 1) * (to - from + 1))),
        );
        states
          .sort((a, b) => a - b)
          .forEach((state, k) => {
            if (state < 0) return;
            fill(state);
            pen.fillRect(x, top + 1 + (k * (BAND_HEIGHT - 3)) / count, BUCKET, (BAND_HEIGHT - 3) / count + 0.5);
          });
      });
      return;
    }
    starts.forEach((position, index) => {
      const state = stateAt(position);
      if (state < 0) return;
      const left = Math.max(0, this.x(view, position));
      const right = index + 1 < starts.length ? this.x(view, starts[index + 1]) : this.end(view);
      const width = Math.max(1, Math.min(right, scene.width) - left - 1.5);
      const isMounted = machine.mounts.some(([from, to]) => from <= position && position <= to);
      pen.globalAlpha = isMounted || machine.mounts.length === 0 ? 1 : 0.45;
      fill(state);
      pen.beginPath();
      pen.roundRect(left, top + 1, width, BAND_HEIGHT - 3, 3);
      pen.fill();
      pen.globalAlpha = 1;
      const { label, key } = lane.states[state];
      this.label(pen.measureText(label).width < width - 9 ? label : key, left + 6, top, width - 9, "text");
    });
  }

  rows({ view, machine }: Band & { kind: "rows" }, top: number): void {
    const { pen, scene } = this;
    const [first, last] = this.visible(view);
    const fateAt = (position: number): number => machine?.fates[position - 1] ?? NO_FATE;
    const lookOf = (fate: number) => FATE_LOOKS[FATES[fate]] ?? { tone: "muted", shape: "dot" };
    if ((last - first) * 10 > scene.width) {
      this.buckets(view, (x, from, to, holdsRows) => {
        let [present, problems] = [0, 0];
        for (let position = from; position <= to; position++) {
          const bit = 1 << Math.min(fateAt(position), 30);
          present |= bit;
          if (bit & PROBLEM_BITS) problems++;
        }
        const rank = URGENCY.findIndex((fate) => present & (1 << fate));
        // The taller a bar, the greater the share of its rows that had no effect.
        const height = problems > 0 ? 7 + (10 * problems) / (to - from + 1) : 3;
        pen.fillStyle = this.colours[lookOf(URGENCY[rank]).tone];
        if (holdsRows) pen.fillRect(x, top + (BAND_HEIGHT - height) / 2, BUCKET - 1, height);
      });
      return;
    }
    pen.lineWidth = 1.6;
    for (let position = Math.max(1, first); position <= last; position++) {
      const { tone, shape } = lookOf(fateAt(position));
      const path = new Path2D(SHAPES[shape]);
      pen.save();
      pen.translate(this.x(view, position), top + BAND_HEIGHT / 2);
      pen.fillStyle = pen.strokeStyle = this.colours[tone];
      if (isFilled(shape)) pen.fill(path);
      pen.stroke(path);
      pen.strokeStyle = this.colours.second;
      if (view.hypothetical.includes(view.seqs[position - 1])) pen.strokeRect(-8, -8, 16, 16);
      pen.restore();
    }
  }

  frames({ view, horizons, notes }: Band & { kind: "frames" }, top: number): void {
    const { pen } = this;
    pen.fillStyle = this.colours.line;
    let [lastX, repeats] = [Number.NaN, 0];
    for (const horizon of horizons) {
      const x = Math.round(this.xOfSeq(view, horizon));
      repeats = x === lastX ? repeats + 1 : 0;
      lastX = x;
      if (repeats < 3) pen.fillRect(x + 4 + repeats * 3, top + 5, 1.5, BAND_HEIGHT - 10);
    }
    notes.forEach(({ seq, text, tone }, index) => {
      const x = this.xOfSeq(view, seq) + 15;
      const next = index + 1 < notes.length ? this.xOfSeq(view, notes[index + 1].seq) : this.scene.width;
      const room = Math.max(14, next - x);
      pen.fillStyle = this.colours.panel;
      pen.fillRect(x - 2, top + 3, Math.min(room, pen.measureText(text).width + 4), BAND_HEIGHT - 6);
      this.label(text, x, top, room, tone, true);
    });
  }

  shade({ from, to, tone }: Shade, height: number): void {
    const { pen, scene } = this;
    const [left, right] = [from, to].map((seq) =>
      Math.max(0, Math.min(scene.width, this.xOfSeq(scene.bands[0].view, seq))),
    );
    pen.fillStyle = this.colours[tone];
    pen.globalAlpha = 0.12;
    pen.fillRect(left, AXIS_HEIGHT - 2, right - left, height);
    pen.globalAlpha = 1;
  }

  /** The line and the words where a shade begins or ends. */
  edge({ from, to, text, tone }: Shade, height: number): void {
    const { pen, scene } = this;
    const edge = this.xOfSeq(scene.bands[0].view, tone === "bad" ? from : to);
    pen.fillStyle = this.colours[tone];
    for (let y = AXIS_HEIGHT - 2; y < height; y += 6) pen.fillRect(edge - 0.75, y, 1.5, 3);
    const width = pen.measureText(text).width;
    const x = tone === "bad" ? edge + 10 : edge - width - 10;
    if (x < 0 || x + width > scene.width) return;
    pen.fillStyle = this.colours.panel;
    pen.fillRect(x - 12, 0, width + 16, AXIS_HEIGHT - 3);
    this.label(text, x, 0, width + 1, tone);
  }

  private label(text: string, x: number, top: number, room: number, tone: string, always = false): void {
    const { pen } = this;
    const fitting = Math.floor((text.length * room) / pen.measureText(text).width);
    if (fitting < Math.min(4, text.length) && !always) return;
    pen.fillStyle = this.colours[tone];
    pen.fillText(
      fitting >= text.length ? text : fitting < 4 ? text[0] : `${text.slice(0, fitting - 2)}…`,
      x,
      top + BAND_HEIGHT / 2,
    );
  }

  private x(view: RunView, position: number): number {
    return xOf(this.scene, coordinateOf(view, this.scene.axis, position));
  }

  private xOfSeq(view: RunView, seq: number): number {
    if (this.scene.axis === "row") return xOf(this.scene, seq);
    return seq === Number.POSITIVE_INFINITY ? seq : this.x(view, Math.max(0, positionAt(view, "row", seq)));
  }

  private end(view: RunView): number {
    const last = view.seqs.length;
    return this.visible(view)[1] < last ? this.scene.width : this.scene.width - INSET;
  }

  private visible(view: RunView): [number, number] {
    const [first, last] = [0, this.scene.width].map((x) =>
      Math.max(0, positionAt(view, this.scene.axis, coordinateAt(this.scene, x))),
    );
    return [first, last];
  }

  /** Visits the positions in each few pixels. Where no row falls, it gives the one before, whose state lasts. */
  private buckets(view: RunView, visit: (x: number, from: number, to: number, holdsRows: boolean) => void): void {
    const { scene } = this;
    let before = positionAt(view, scene.axis, coordinateAt(scene, 0));
    for (let x = 0; x < scene.width - INSET; x += BUCKET) {
      const last = positionAt(view, scene.axis, coordinateAt(scene, x + BUCKET));
      if (last >= 0) visit(x, Math.min(before + 1, last), last, last > Math.max(0, before));
      before = last;
    }
  }
}

function elapsed(ms: number, step: number): string {
  if (step < 1000) return `${(ms / 1000).toFixed(step < 100 ? 3 : 1)} s`;
  const unit = [86_400_000, 3_600_000, 60_000].find((each) => ms >= each) ?? 1000;
  const rest = ms % unit;
  return ms === 0 ? "0 s" : rest === 0 ? duration(ms) : `${duration(ms - rest)} ${duration(rest)}`;
}
