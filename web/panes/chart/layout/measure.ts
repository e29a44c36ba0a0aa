import type { Measure, TextStyle } from "./captions.ts";

const FONTS: Record<TextStyle, [size: string, family: string]> = {
  name: ["600 14px", "--sans"],
  note: ["400 11px", "--sans"],
  event: ["400 11px", "--mono"],
};

/** Measures text as the page will draw it, once its fonts have loaded. */
export async function pageMeasure(): Promise<Measure> {
  const theme = getComputedStyle(document.documentElement);
  const pens = new Map<string, CanvasRenderingContext2D>();
  await Promise.all(
    Object.entries(FONTS).map(async ([style, [size, family]]) => {
      const font = `${size} ${theme.getPropertyValue(family)}`;
      // If a font can't load, the next in its list is both measured and drawn.
      await document.fonts.load(font).catch(() => {});
      const pen = document.createElement("canvas").getContext("2d") as CanvasRenderingContext2D;
      pen.font = font;
      pen.textRendering = "geometricPrecision";
      pens.set(style, pen);
    }),
  );
  return (text, style) => (pens.get(style) as CanvasRenderingContext2D).measureText(text).width;
}
