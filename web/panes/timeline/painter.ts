import type { RunView } from "../../../shared/queries/views/run-view.ts";
import { FATE_NUMBERS, FATES, NO_FATE, PROBLEM_FATES } from "../../../shared/replay/fate.ts";
import { FATE_LOOKS, isFilled, SHAPES } from "../../controls/fate.tsx";
import { AXIS_HEIGHT, BAND_HEIGHT, type Band, coordinateAt, INSET, type PlotScene, type Shade, xOf } from "./bands.ts";
import { HUES } from "./colours.ts";
import { FRAME_SPACING, FramePoints } from "./frame-points.ts";
import { entriesOf, type Lane } from "./lanes.ts";
import { coordinateOf, coordinateOfSeq, elapsed, positionAt, tickStep } from "./scale.ts";

/** Rows closer than this are drawn as a summary, this many pixels at a time. */
const BUCKET = 3;
const SAMPLES = 24;
/** Its multiples spread evenly without a period, so samples don't fall in step with a cycle of states. */
const GOLDEN_RATIO = 0.618;
/** The order in which fates win a bucket: trouble must never be hidden by its neighbours. */
const URGENCY = (
  ["failed", "invalid", "blocked", "ignored", "late", "moved", "updated", "skipped", "unread"] as const
).map((fate) => FATE_NUMBERS[fate]);

const PROBLEM_BITS = PROBLEM_FATES.reduce((bits, fate) => bits | (1 << FATE_NUMBERS[fate]), 0);

export class Painter {
  constructor(
    private readonly pen: CanvasRenderingContext2D,
    private readonly scene: PlotScene,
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
    const stateAt = (position: number): number => lane.stateOf[machine.configurationNumbers[position]] ?? -1;
    const starts = entriesOf(machine, lane, this.visible(view), scene.width / BUCKET);
    if (!starts) {
      this.crowdedLane(view, lane, stateAt, top);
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
      pen.fillStyle = this.colourOf(lane, state);
      pen.beginPath();
      pen.roundRect(left, top + 1, width, BAND_HEIGHT - 3, 3);
      pen.fill();
      pen.globalAlpha = 1;
      const { label, key } = lane.states[state];
      this.label(pen.measureText(label).width < width - 9 ? label : key, left + 6, top, width - 9, "text");
    });
  }

  tasks({ view, blocks }: Band & { kind: "tasks" }, top: number): void {
    const { pen, scene } = this;
    const xByRow = (position: number): number =>
      position > view.seqs.length ? this.end(view) : this.x(view, position);
    let lastPixel = Number.NaN;
    for (const { label, look, start, end, periods } of blocks) {
      const isTimed = scene.axis === "time" && periods.length > 0;
      const edges = isTimed
        ? periods.map(({ from, to }) => [xOf(scene, from), xOf(scene, to)])
        : [[xByRow(start), xByRow(end)]];
      for (const [from, to] of edges) {
        const left = Math.max(0, from);
        const right = Math.min(scene.width, to);
        // Of the many tasks that a long run has in one pixel, one is enough.
        const isHidden = right - left < 1 && Math.floor(right) === lastPixel;
        if (right < left || isHidden) continue;
        lastPixel = Math.floor(right);
        const width = Math.max(1, right - left - 1.5);
        pen.fillStyle = this.colours[look];
        pen.beginPath();
        pen.roundRect(left, top + 1, width, BAND_HEIGHT - 3, 3);
        pen.fill();
        if (width > 20) this.label(label, left + 6, top, width - 9, "text");
      }
    }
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
        // The taller a bar, the greater the share of its rows that went wrong.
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

  /** A frame is a diamond, which is hollow if it is outdated. Those too close for that are strokes. */
  frames(band: Band & { kind: "frames" }, top: number): void {
    const { pen } = this;
    const points = new FramePoints(band, this.scene).spaced(BUCKET);
    const middle = top + BAND_HEIGHT / 2;
    pen.fillStyle = pen.strokeStyle = this.colours.muted;
    pen.lineWidth = 1.2;
    for (const [order, { index, x }] of points.entries()) {
      const isCrowded = [points[order - 1], points[order + 1]].some(
        (other) => other && Math.abs(other.x - x) < FRAME_SPACING / 2,
      );
      if (isCrowded) {
        pen.fillRect(x - 0.75, middle - 4, 1.5, 8);
        continue;
      }
      const diamond = new Path2D(`M${x} ${middle - 3.5}l3.5 3.5l-3.5 3.5l-3.5-3.5z`);
      if (!band.frames[index].isOutdated) pen.fill(diamond);
      pen.stroke(diamond);
    }
  }

  notes({ view, notes }: Band & { kind: "notes" }, top: number): void {
    notes.forEach(({ seq, text, tone }, index) => {
      const x = this.xOfSeq(view, seq) + 3;
      const next = index + 1 < notes.length ? this.xOfSeq(view, notes[index + 1].seq) : this.scene.width;
      const room = Math.max(14, next - x);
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

  /** For states that are too many to tell apart: each bucket shows the share of its rows that each state had. */
  private crowdedLane(view: RunView, lane: Lane, stateAt: (position: number) => number, top: number): void {
    this.buckets(view, (x, from, to) => {
      const rows = to - from + 1;
      const count = Math.min(SAMPLES, rows);
      const sampleAt = (index: number): number => from + Math.floor(((index * GOLDEN_RATIO) % 1) * rows);
      const states = new Int32Array(count).map((_, index) => stateAt(sampleAt(index))).sort();
      const height = (BAND_HEIGHT - 3) / count;
      for (let index = 0; index < count; ) {
        const state = states[index];
        const end = states.lastIndexOf(state) + 1;
        if (state >= 0) {
          this.pen.fillStyle = this.colourOf(lane, state);
          this.pen.fillRect(x, top + 1 + index * height, BUCKET, (end - index) * height + 0.5);
        }
        index = end;
      }
    });
  }

  private colourOf({ states }: Lane, state: number): string {
    return this.colours[states[state].colour % HUES.length];
  }

  private label(text: string, x: number, top: number, room: number, tone: string, always = false): void {
    const { pen } = this;
    const fitting = Math.floor((text.length * room) / pen.measureText(text).width);
    if (fitting < Math.min(4, text.length) && !always) return;
    pen.fillStyle = this.colours[tone];
    const shortened = fitting < 4 ? text[0] : `${text.slice(0, fitting - 2)}…`;
    pen.fillText(fitting >= text.length ? text : shortened, x, top + BAND_HEIGHT / 2);
  }

  private x(view: RunView, position: number): number {
    return xOf(this.scene, coordinateOf(view, this.scene.axis, position));
  }

  private xOfSeq(view: RunView, seq: number): number {
    return seq === Number.POSITIVE_INFINITY ? seq : xOf(this.scene, coordinateOfSeq(view, this.scene.axis, seq));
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
