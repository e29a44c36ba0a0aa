// One direction throughout makes a ribbon that no pane can show legibly. So each container's children are broken into
// bands, as text is into lines, and each band gets a direction of its own. The breaks are chosen here on estimated
// sizes, for several widths, so that ELK need only lay out the winner.
import { fitScale, type Size } from "./box.ts";
import type { Block, Link, Scene } from "./scene.ts";
import { gapIn, LANE, paddingOf, STEP, sizeAround } from "./spacing.ts";

/** `ROW` stands its blocks side by side and leaves their arrows to the router, so it needs no ELK. */
export type Direction = "RIGHT" | "DOWN" | "ROW";

export interface Band {
  direction: Direction;
  members: Plan[];
}

export interface Plan extends Size {
  block: Block;
  bands: Band[];
  /** How many arrows, here and deeper, run between bands. */
  cuts: number;
}

/** Widths are tried in steps of this ratio. */
const RATIO = 1.08;
/** How many steps narrower than its parent a container is tried. */
const NARROWINGS = [0, 2, 4, 6, 9, 12, 16];
const MOST_TUNED = 4;
/** With more blocks and links than this, fewer widths are tried. */
const LARGE = 200;
const AMPLE_SCALE = 0.9;
const LONGEST_BAND = 60;
const GUTTER = 2 * STEP + 18;
/** The height that it is worth to keep one arrow inside a band. */
const CUT_COST = 30;

/** For each child, the links to earlier children and to itself, and the number of links to later ones. */
function neighboursIn(container: Block): { earlier: [at: number, link: Link][]; later: number }[] {
  const place = new Map(container.children.map((child, at) => [child, at]));
  const neighbours: ReturnType<typeof neighboursIn> = container.children.map(() => ({ earlier: [], later: 0 }));
  for (const link of container.links) {
    if (!link.tail || !link.head) continue;
    const ends = [place.get(link.tail) as number, place.get(link.head) as number];
    neighbours[Math.max(...ends)].earlier.push([Math.min(...ends), link]);
    if (link.tail !== link.head) neighbours[Math.min(...ends)].later++;
  }
  return neighbours;
}

/** Guesses a band's size as its members are added. Even layers hold blocks, and odd ones the pills between them. */
function estimator(direction: Direction, gap: number): (size: Size, links: [at: number, link: Link][]) => Size {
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
    const inner = direction === "ROW" ? [] : links.filter(([at]) => at >= 0 && at < ranks.length);
    const loop = direction === "ROW" ? null : links.find(([at]) => at === ranks.length)?.[1].pill;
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

/** The breaks that give the least height within `limit`, by dynamic programming over where each band ends. */
function breakIntoBands(block: Block, members: Plan[], limit: number, directions: Direction[]): Plan {
  const neighbours = neighboursIn(block);
  const gutter = block.links.length > 0 ? GUTTER : gapIn(block);
  const best = [{ cost: 0, start: 0, direction: directions[0], width: 0, height: -gutter, cuts: 0 }];
  for (let start = 0; start < members.length; start++) {
    const before = best[start];
    if (!before) continue;
    for (const direction of directions) {
      const extend = estimator(direction, gapIn(block));
      let cuts = 0;
      for (let end = start; end < Math.min(members.length, start + LONGEST_BAND); end++) {
        const links = neighbours[end].earlier.map(([at, link]): [number, Link] => [at - start, link]);
        const size = extend(members[end], links);
        cuts += neighbours[end].later;
        if (direction !== "ROW") cuts -= links.filter(([at]) => at >= 0 && at < end - start).length;
        if (!members[end].block.shows) continue;
        const excess = Math.max(0, size.width - limit);
        if (excess > 0 && end > start && members[end - 1].block.shows) break;
        const cost = before.cost + size.height + gutter + cuts * CUT_COST + excess + size.width / 100;
        if (best[end + 1]?.cost <= cost) continue;
        const height = before.height + gutter + size.height + Math.max(0, cuts - 1) * LANE;
        const width = Math.max(before.width, size.width);
        best[end + 1] = { cost, start, direction, width, height, cuts: before.cuts + cuts };
      }
    }
  }
  const bands: Band[] = [];
  for (let end = members.length; end > 0; end = best[end].start) {
    bands.unshift({ direction: best[end].direction, members: members.slice(best[end].start, end) });
  }
  const { width, height, cuts } = best[members.length];
  const kin = block.links.some(({ tail, head }) => !tail || !head) ? GUTTER : 0;
  const size = sizeAround(block, { width, height: height + kin });
  return { block, bands, ...size, cuts: members.reduce((sum, member) => sum + member.cuts, cuts) };
}

function leastBy<T>(items: T[], cost: (item: T) => number): T {
  return items.reduce((least, item) => (cost(item) < cost(least) ? item : least));
}

/** The plan that shows the scene largest in `pane`. A `plain` one has only rows. */
export function planFor(scene: Scene, pane: Size, plain: boolean): Plan {
  const large = scene.blocks.length + scene.links.length > LARGE;
  const known = new Map<string, Plan>();
  const stepOf = (width: number): number => Math.floor(Math.log(Math.max(width, 100)) / Math.log(RATIO));

  function planAt(block: Block, step: number): Plan {
    if (block.children.length === 0) return { block, bands: [], ...sizeOf(block), cuts: 0 };
    const key = `${block.index}/${step}`;
    const plan = known.get(key) ?? search(block, step);
    known.set(key, plan);
    return plan;
  }

  /** Tries the children at equal shares of the width, then each of a few containers at other widths in turn. */
  function search(block: Block, step: number): Plan {
    const limit = RATIO ** step - 2 * paddingOf(block);
    const directions: Direction[] = plain || block.shows?.state.type === "parallel" ? ["ROW"] : ["RIGHT", "DOWN"];
    const attempt = (members: Plan[]): { members: Plan[]; plan: Plan; cost: number } => {
      const plan = breakIntoBands(block, members, limit, directions);
      const excess = Math.max(1, plan.width / RATIO ** step);
      return { members, plan, cost: (plan.height + plan.cuts * CUT_COST) * excess ** 3 + plan.width / 100 };
    };
    const widest = stepOf(limit);
    const containers = block.children.filter((child) => child.children.length > 0);
    const shares = new Set([1, Math.ceil(Math.sqrt(containers.length)) || 1, containers.length || 1]);
    const even = [...shares].map((share) => block.children.map((child) => planAt(child, stepOf(limit / share))));
    let best = leastBy(even.map(attempt), ({ cost }) => cost);
    if (large || containers.length > MOST_TUNED) return best.plan;
    for (const child of [...containers, ...containers.slice(0, -1)]) {
      const { members } = best;
      const shapes = NARROWINGS.map((by) => planAt(child, Math.max(widest - by, stepOf(0))));
      const distinct = new Map(shapes.map((shape) => [`${shape.width} ${shape.height}`, shape]));
      const others = [...distinct.values()].map((shape) => attempt(members.with(block.children.indexOf(child), shape)));
      best = leastBy([best, ...others], ({ cost }) => cost);
    }
    return best.plan;
  }

  const sizes = [...scene.blocks.map(sizeOf), ...scene.links.flatMap(({ pill }) => pill ?? [])];
  const area = sizes.reduce((sum, { width, height }) => sum + (width + STEP) * (height + STEP), 0);
  const narrowest = stepOf(Math.sqrt((area * pane.width) / pane.height));
  const steps = large ? [5, 8, 11] : Array.from({ length: 16 }, (_, step) => step + 2);
  const plans = steps.map((step) => planAt(scene.blocks[0], narrowest + step));
  return leastBy(plans, (plan) => {
    const scale = fitScale(plan, pane) / AMPLE_SCALE;
    // Past an ample size, a larger picture is worth little, and unbroken arrows decide.
    return -Math.min(scale, scale ** 0.1) * (1 - (0.4 * plan.cuts) / (scene.links.length + 1));
  });
}

function sizeOf({ size }: Block): Size {
  return { width: size.width, height: size.height };
}
