import { AXIS_HEIGHT, BAND_HEIGHT, type PlotScene } from "./bands.ts";
import { coloursOf } from "./colours.ts";
import { Painter } from "./painter.ts";

export function draw(canvas: HTMLCanvasElement, scene: PlotScene): void {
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
    else if (band.kind === "tasks") painter.tasks(band, top);
    else if (band.kind === "rows") painter.rows(band, top);
    else if (band.kind === "frames") painter.frames(band, top);
    else painter.notes(band, top);
  });
  for (const shade of scene.shades) painter.edge(shade, height);
}
