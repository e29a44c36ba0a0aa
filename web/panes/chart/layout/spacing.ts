import type { Size } from "./box.ts";
import type { Block, BlockLink } from "./scene.ts";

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

/** Between neighbours in a row: enough for the pills of the `links` that join them. */
export function rowGap(gap: number, links: BlockLink[]): number {
  return links.reduce((most, { pill }) => Math.max(most, (pill?.width ?? 0) + 2 * STEP), gap);
}

/** Above and below the pills in a gutter, with lanes for its arrows. */
export function gutterMargin(arrows: number): number {
  return STEP + (Math.min(arrows - 1, 8) * LANE) / 2;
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
