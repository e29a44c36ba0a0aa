import { type Course, type LaidBand, type LayOutGraph, layBand, movedCourse } from "./band.ts";
import { type Box, centreOf, clamp, moved, type Point, type Size } from "./box.ts";
import type { BlockPlan } from "./plan.ts";
import type { Block, BlockLink } from "./scene.ts";
import { contentTop, gapIn, gutterMargin, LANE, paddingOf, sizeAround } from "./spacing.ts";

/** Where everything inside a block is, from its top left corner. Every pill has room of its own. */
export type Placement = LaidBand;

function absorb(into: Placement, part: Placement, at: Point): void {
  for (const [block, box] of part.boxes) into.boxes.set(block, moved(box, at));
  for (const [link, course] of part.courses) into.courses.set(link, movedCourse(course, at));
}

/** Regions fill their band, as the cells of a table do. */
function stretch(band: LaidBand, width: number): void {
  const extra = (width - band.width) / band.boxes.size;
  [...band.boxes].forEach(([block, box], at) => {
    const grows = block.children.length > 0;
    const size = grows ? { y: 0, width: box.width + extra, height: band.height } : {};
    band.boxes.set(block, { ...box, x: box.x + (at + (grows ? 0 : 0.5)) * extra, ...size });
  });
  band.width = width;
}

/** The strip between two bands: rows of the pills that belong to neither, each near the x that it wants. */
function gutterOf(wishes: { link: BlockLink; x: number }[], width: number): Placement {
  const rows: { right: number; height: number; pills: [BlockLink, Box][] }[] = [];
  for (const { link, x: wish } of wishes.toSorted((a, b) => a.x - b.x)) {
    if (!link.pill) continue;
    const size = { width: link.pill.width, height: link.pill.height };
    let row = rows.find(({ right }) => right + size.width <= width);
    if (!row) {
      row = { right: 0, height: 0, pills: [] };
      rows.push(row);
    }
    const x = clamp(wish - size.width / 2, row.right, width - size.width);
    row.pills.push([link, { x, y: 0, ...size }]);
    row.right = x + size.width + 3 * LANE;
    row.height = Math.max(row.height, size.height);
  }
  const courses = new Map<BlockLink, Course>();
  const margin = gutterMargin(wishes.length);
  let y = margin;
  for (const row of rows) {
    for (const [link, pill] of row.pills) courses.set(link, { pill: { ...pill, y }, line: null });
    y += row.height + 2 * LANE;
  }
  return { width, height: y - (rows.length > 0 ? 2 * LANE : 0) + margin, boxes: new Map(), courses };
}

/** The gutter that an arrow between two bands meets first. Gutter n lies above band n; the container is in no band. */
function gutterBetween(from: number | undefined, to: number | undefined): number {
  if (from === undefined) return to as number;
  const goesUp = to !== undefined && to < from;
  return goesUp ? from : from + 1;
}

/** Stacks a container's bands, with a gutter wherever arrows run between them. */
function stack(container: Block, bands: LaidBand[], width: number): Placement {
  const bandOf = new Map<Block | null, number>(bands.flatMap((band, at) => [...band.boxes.keys()].map((b) => [b, at])));
  const loose = container.links.filter((link) => !bands[bandOf.get(link.tail) ?? -1]?.courses.has(link));
  const lefts: number[] = [];
  const middleOf = (block: Block): number | undefined => {
    const at = bandOf.get(block);
    return at === undefined ? undefined : (lefts[at] ?? 0) + centreOf(bands[at].boxes.get(block) as Box).x;
  };
  bands.forEach((band, at) => {
    const pulls = loose.flatMap(({ from, to }) => {
      const [above, here] = bandOf.get(to) === at ? [from, to] : [to, from];
      const adjacent = bandOf.get(here) === at && bandOf.get(above) === at - 1;
      return adjacent ? (middleOf(above) as number) - (middleOf(here) as number) : [];
    });
    const wish = pulls.length > 0 ? pulls.reduce((sum, pull) => sum + pull) / pulls.length : 0;
    lefts.push(clamp(wish, 0, width - band.width));
  });

  const wishes = [...bands, null].map((): { link: BlockLink; x: number }[] => []);
  for (const link of loose) {
    const [from, to] = [bandOf.get(link.from), bandOf.get(link.to)];
    const at = gutterBetween(from, to);
    const narrower = link.from.children.length > 0 && link.head ? link.to : link.from;
    wishes[at].push({ link, x: middleOf(narrower) ?? (middleOf(link.to) as number) });
  }

  const content: Placement = { width, height: 0, boxes: new Map(), courses: new Map() };
  const append = (part: Placement, x: number): void => {
    absorb(content, part, { x, y: content.height });
    content.height += part.height;
  };
  wishes.forEach((wanted, at) => {
    if (wanted.length > 0) append(gutterOf(wanted, width), 0);
    else if (at > 0 && at < bands.length) content.height += gapIn(container) - 3;
    if (at < bands.length) append(bands[at], lefts[at]);
  });
  return content;
}

/** Carries out a plan from the leaves up. */
export async function place({ block, bands }: BlockPlan, engine: LayOutGraph): Promise<Placement> {
  const placement: Placement = { width: 0, height: 0, boxes: new Map(), courses: new Map() };
  if (bands.length === 0) return { ...placement, width: block.size.width, height: block.size.height };

  const inner = new Map<Block, Placement>();
  const laid = await Promise.all(
    bands.map(async ({ direction, members }) => {
      await Promise.all(members.map(async (member) => inner.set(member.block, await place(member, engine))));
      const sizes = new Map(members.map((member) => [member.block, inner.get(member.block) as Size]));
      return layBand(block, direction, sizes, engine);
    }),
  );
  const widest = (sizes: (Size | null)[]): number => sizes.reduce((most, size) => Math.max(most, size?.width ?? 0), 0);
  const width = Math.max(widest(laid), widest(block.links.map(({ pill }) => pill)));
  for (const band of laid) {
    if (block.shows?.state.type === "parallel") stretch(band, width);
    for (const [child, box] of [...band.boxes]) absorb(band, inner.get(child) as Placement, box);
  }
  const content = stack(block, laid, width);
  absorb(placement, content, { x: paddingOf(block), y: contentTop(block) });
  return { ...placement, ...sizeAround(block, content) };
}
