import type { Viewport } from "@xyflow/react";
import { type Box, centreOf, clamp, fitScale, type Point, type Size } from "./layout/box.ts";
import { TITLE_HEIGHT } from "./layout/captions.ts";
import type { Layout } from "./layout/lay-out.ts";

export const MIN_ZOOM = 0.02;
export const MAX_ZOOM = 3;
/** Below this, names can't be read. */
export const LEGIBLE_ZOOM = 0.6;
const MAX_FIT_ZOOM = 1.25;
const MARGIN = 8;
const TOOLBAR_BOTTOM = 33;
/** From the pane's right side, with every tool. */
const TOOLBAR_REACH = 220;

/** The part of a pane that a fitted chart may fill. */
export function roomIn({ width, height }: Size): Size {
  return { width: Math.max(1, width - 2 * MARGIN), height: Math.max(1, height - 2 * MARGIN) };
}

function centredOn({ x, y }: Point, zoom: number, pane: Size): Viewport {
  return { x: Math.round(pane.width / 2 - x * zoom), y: Math.round(pane.height / 2 - y * zoom), zoom };
}

export function fitted(layout: Layout, pane: Size): Viewport {
  const zoomIn = (height: number): number =>
    clamp(fitScale(layout, roomIn({ ...pane, height })), MIN_ZOOM, MAX_FIT_ZOOM);
  const middle = { x: layout.width / 2, y: layout.height / 2 };
  const [root] = layout.figures.values();
  const zoom = zoomIn(pane.height);
  const nameEnd = pane.width / 2 + (root.face.width - middle.x) * zoom;
  // The toolbar may lie over the root's title row, but not over its name or what is under that.
  const overlap = nameEnd > pane.width - TOOLBAR_REACH ? 0 : TITLE_HEIGHT * zoom;
  const drop = Math.max(0, TOOLBAR_BOTTOM - MARGIN - overlap);
  return centredOn(middle, zoomIn(pane.height - drop), { ...pane, height: pane.height + drop });
}

export function zoomed({ x, y, zoom }: Viewport, factor: number, pane: Size): Viewport {
  const middle = { x: (pane.width / 2 - x) / zoom, y: (pane.height / 2 - y) / zoom };
  return centredOn(middle, clamp(zoom * factor, MIN_ZOOM, MAX_ZOOM), pane);
}

function inView(box: Box, { x, y, zoom }: Viewport, pane: Size): boolean {
  const [left, top] = [box.x * zoom + x, box.y * zoom + y];
  return left >= 0 && top >= 0 && left + box.width * zoom <= pane.width && top + box.height * zoom <= pane.height;
}

/** The view that shows `box`: the same one if it does already. With `closely`, at a size that can be read. */
export function showing(box: Box, viewport: Viewport, pane: Size, closely: boolean): Viewport {
  const wish = closely && viewport.zoom < LEGIBLE_ZOOM ? 1 : viewport.zoom;
  const zoom = clamp(fitScale(box, roomIn(pane)), MIN_ZOOM, wish);
  return inView(box, viewport, pane) && zoom <= viewport.zoom ? viewport : centredOn(centreOf(box), zoom, pane);
}
