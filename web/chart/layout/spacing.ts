import type { Size } from "./box.ts";
import type { Block } from "./scene.ts";

/** The distance between neighbouring arrows. */
export const LANE = 6;
/** Between a state and a pill that follows it. It holds an arrowhead. */
export const STEP = 13;

function lanesOf(container: Block): number {
  return Math.min(Math.floor(container.traffic / 3), 5) * LANE;
}

/** Between states that stand side by side. */
export function gapIn(container: Block): number {
  return 14 + lanesOf(container);
}

/** Between a container's border and its children. */
export function paddingOf(container: Block): number {
  return 11 + lanesOf(container);
}

/** Where a container's children start, under what is written in it. */
export function contentTop(container: Block): number {
  return container.size.height + lanesOf(container);
}

export function sizeAround(container: Block, content: Size): Size {
  const padding = paddingOf(container);
  return {
    width: Math.max(container.size.width + lanesOf(container), content.width + 2 * padding),
    height: contentTop(container) + content.height + padding,
  };
}
