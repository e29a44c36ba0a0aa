import { shallow } from "zustand/shallow";
import { AXIS_HEIGHT, BAND_HEIGHT, type Band, type PlotScene } from "./bands.ts";
import { coloursOf } from "./colours.ts";
import { Painter } from "./painter.ts";

const topOf = (index: number): number => AXIS_HEIGHT + index * BAND_HEIGHT;

function differOnlyInBands(a: PlotScene, b: PlotScene): boolean {
  const hasSameScale = a.axis === b.axis && a.width === b.width && shallow(a.range, b.range);
  const haveSameViews =
    a.bands.length === b.bands.length && a.bands.every(({ view }, index) => view === b.bands[index].view);
  return hasSameScale && haveSameViews && a.shades === b.shades;
}

function paintBand(painter: Painter, band: Band, top: number): void {
  if (band.kind === "lane") painter.lane(band, top);
  else if (band.kind === "tasks") painter.tasks(band, top);
  else if (band.kind === "rows") painter.rows(band, top);
  else if (band.kind === "frames") painter.frames(band, top);
  else painter.notes(band, top);
}

/** Draws one scene after another on a canvas, in the theme of the first. Bands that stay as they were are not drawn again. */
export class Drawer {
  private colours: Record<string, string> | undefined;
  private last: { scene: PlotScene; ratio: number } | undefined;

  draw(canvas: HTMLCanvasElement, scene: PlotScene): void {
    const { last } = this;
    const kept =
      last?.ratio === devicePixelRatio && differOnlyInBands(last.scene, scene) ? last.scene.bands : undefined;
    const changed = [...scene.bands.entries()].filter(([index, band]) => !shallow(band, kept?.[index]));
    const height = topOf(scene.bands.length);
    this.last = { scene, ratio: devicePixelRatio };
    this.colours ??= coloursOf(canvas);
    if (!kept) {
      canvas.width = scene.width * devicePixelRatio;
      canvas.height = height * devicePixelRatio;
    }
    const pen = canvas.getContext("2d") as CanvasRenderingContext2D;
    pen.save();
    if (kept) {
      // In whole pixels, or the edges would keep some of what they had.
      pen.beginPath();
      for (const [index] of changed) {
        const [top, bottom] = [index, index + 1].map((edge) => Math.round(topOf(edge) * devicePixelRatio));
        pen.rect(0, top, canvas.width, bottom - top);
      }
      pen.clip();
      pen.clearRect(0, 0, canvas.width, canvas.height);
    }
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.font = "11px Inter, system-ui, sans-serif";
    pen.textBaseline = "middle";
    const painter = new Painter(pen, scene, this.colours);
    if (!kept) painter.axis();
    for (const shade of scene.shades) painter.shade(shade, height);
    for (const [index, band] of changed) paintBand(painter, band, topOf(index));
    for (const shade of scene.shades) painter.edge(shade, height);
    pen.restore();
  }
}
