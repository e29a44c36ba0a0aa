// One direction throughout makes a ribbon that no pane can show legibly. So each container's children are broken into
// bands, as text is into lines, and each band gets a direction of its own. The breaks are chosen here on estimated
// sizes, for several widths, so that ELK need only lay out the winner.
import { fitScale, type Size } from "./box.ts";
import { type Direction, estimator } from "./estimate.ts";
import { type Block, type BlockLink, type ChartScene, shapingLinks } from "./scene.ts";
import { gapIn, gutterMargin, paddingOf, STEP, sizeAround } from "./spacing.ts";

export interface PlannedBand {
  direction: Direction;
  members: BlockPlan[];
}

export interface BlockPlan extends Size {
  block: Block;
  bands: PlannedBand[];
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
/** Guesses at a gutter with one row of pills, at the width of a pill in it, and at each further row. */
const GUTTER = 2 * STEP + 18;
const PILL_ROOM = 100;
const ROW_HEIGHT = 30;
/** The height that it is worth to keep one arrow inside a band. */
const CUT_COST = 30;

/** For each child, the links to earlier children and to itself, and the number of links to later ones. */
function neighboursIn(container: Block): { earlier: [at: number, link: BlockLink][]; later: number }[] {
  const indexOf = new Map<Block | null, number>(container.children.map((child, at) => [child, at]));
  const neighbours: ReturnType<typeof neighboursIn> = container.children.map(() => ({ earlier: [], later: 0 }));
  for (const link of shapingLinks(container)) {
    const ends = [indexOf.get(link.tail) as number, indexOf.get(link.head) as number];
    neighbours[Math.max(...ends)].earlier.push([Math.min(...ends), link]);
    if (link.tail !== link.head) neighbours[Math.min(...ends)].later++;
  }
  return neighbours;
}

/** The height that a gutter gains when this many arrows cross it. */
function crowding(cuts: number, width: number): number {
  const margins = 2 * Math.max(0, gutterMargin(cuts) - STEP);
  const furtherRows = Math.floor((cuts * PILL_ROOM) / width);
  return margins + furtherRows * ROW_HEIGHT;
}

/** The breaks that give the least height within `limit`, by dynamic programming over where each band ends. */
function breakIntoBands(block: Block, members: BlockPlan[], limit: number, directions: Direction[]): BlockPlan {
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
        const links = neighbours[end].earlier.map(([at, link]): [number, BlockLink] => [at - start, link]);
        const size = extend(members[end], links);
        cuts += neighbours[end].later;
        if (direction !== "ROW") cuts -= links.filter(([at]) => at >= 0 && at < end - start).length;
        if (!members[end].block.shows) continue;
        const excess = Math.max(0, size.width - limit);
        if (excess > 0 && end > start && members[end - 1].block.shows) break;
        const cost = before.cost + size.height + gutter + cuts * CUT_COST + excess + size.width / 100;
        if (best[end + 1]?.cost <= cost) continue;
        const height = before.height + gutter + size.height + crowding(cuts, limit);
        const width = Math.max(before.width, size.width);
        best[end + 1] = { cost, start, direction, width, height, cuts: before.cuts + cuts };
      }
    }
  }
  const bands: PlannedBand[] = [];
  for (let end = members.length; end > 0; end = best[end].start) {
    bands.unshift({ direction: best[end].direction, members: members.slice(best[end].start, end) });
  }
  const { width, height, cuts } = best[members.length];
  // A link between a container and its own child needs a gutter too.
  const ownGutter = block.links.some(({ tail, head }) => !tail || !head) ? GUTTER : 0;
  const size = sizeAround(block, { width, height: height + ownGutter });
  return { block, bands, ...size, cuts: members.reduce((sum, member) => sum + member.cuts, cuts) };
}

function leastBy<T>(items: T[], cost: (item: T) => number): T {
  return items.reduce((least, item) => (cost(item) < cost(least) ? item : least));
}

/** The plan that shows the scene largest in `pane`. A `plain` one has only rows. */
export function planFor(scene: ChartScene, pane: Size, plain: boolean): BlockPlan {
  const large = scene.blocks.length + scene.links.length > LARGE;
  const known = new Map<string, BlockPlan>();
  const stepOf = (width: number): number => Math.floor(Math.log(Math.max(width, 100)) / Math.log(RATIO));

  function planAt(block: Block, step: number): BlockPlan {
    if (block.children.length === 0) return { block, bands: [], ...sizeOf(block), cuts: 0 };
    const key = `${block.index}/${step}`;
    const plan = known.get(key) ?? search(block, step);
    known.set(key, plan);
    return plan;
  }

  /** Tries the children at equal shares of the width, then each of a few containers at other widths in turn. */
  function search(block: Block, step: number): BlockPlan {
    const limit = Math.max(PILL_ROOM, RATIO ** step - 2 * paddingOf(block));
    const directions: Direction[] = plain || block.shows?.state.type === "parallel" ? ["ROW"] : ["RIGHT", "DOWN"];
    const attempt = (members: BlockPlan[]): { members: BlockPlan[]; plan: BlockPlan; cost: number } => {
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
