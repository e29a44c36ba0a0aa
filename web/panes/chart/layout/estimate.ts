import type { Size } from "./box.ts";
import type { BlockLink } from "./scene.ts";
import { LANE, rowGap, STEP } from "./spacing.ts";

/** `ROW` stands its blocks side by side and leaves their arrows to the router, so it needs no ELK. */
export type Direction = "RIGHT" | "DOWN" | "ROW";

/** Takes a band's next member, with its links to earlier ones by their index in the band, and guesses the new size. */
type Estimator = (size: Size, links: [at: number, link: BlockLink][]) => Size;

function rowEstimator(gap: number): Estimator {
  let [count, width, height] = [0, -gap, 0];
  return (size, links) => {
    const joining = links.filter(([at]) => count > 0 && at === count - 1).map(([, link]) => link);
    count++;
    width += rowGap(gap, joining) + size.width;
    height = Math.max(height, size.height);
    return { width, height };
  };
}

/** Even layers hold blocks, and odd ones the pills between them. */
function layerEstimator(direction: Direction, gap: number): Estimator {
  const [along, across] = direction === "RIGHT" ? (["width", "height"] as const) : (["height", "width"] as const);
  const ranks: number[] = [];
  const layers: { length: number; breadth: number }[] = [];
  const total = { width: 0, height: 0 };
  const put = (rank: number, length: number, breadth: number, spacing: number): void => {
    layers[rank] ??= { length: 0, breadth: -spacing };
    const layer = layers[rank];
    const extent = length && length + STEP + (layer.breadth > 0 ? LANE : 0);
    total[along] += Math.max(0, extent - layer.length);
    layer.length = Math.max(layer.length, extent);
    layer.breadth += breadth + spacing;
    total[across] = Math.max(total[across], layer.breadth);
  };
  return (size, links) => {
    const inner = links.filter(([at]) => at >= 0 && at < ranks.length);
    const loop = links.find(([at]) => at === ranks.length)?.[1].pill;
    const rank = Math.max(0, ...inner.map(([at]) => ranks[at] + 2));
    ranks.push(rank);
    put(rank, size[along], size[across] + (loop ? loop[across] + STEP : 0), gap);
    for (const [at, { pill }] of inner) {
      const middle = ranks[at] + 1 + 2 * Math.floor((rank - ranks[at] - 1) / 4);
      for (let passed = ranks[at] + 1; passed < rank; passed++) {
        if (passed === middle && pill) put(passed, pill[along], pill[across], LANE);
        else put(passed, 0, 0, 2 * LANE);
      }
    }
    return { ...total, [along]: total[along] - STEP };
  };
}

export function estimator(direction: Direction, gap: number): Estimator {
  return direction === "ROW" ? rowEstimator(gap) : layerEstimator(direction, gap);
}
