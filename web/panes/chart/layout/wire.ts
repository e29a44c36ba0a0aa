// Draws the arrows that ELK didn't: those between bands, across borders and to further targets.
import { type Box, boxAround, centreOf, grown, type Point, type Size } from "./box.ts";
import { ACROSS, Grid, TEXT, UPRIGHT } from "./grid.ts";
import type { Placement } from "./place.ts";
import { corners, Router, type Terminal } from "./route.ts";
import { type Block, type BlockLink, type ChartScene, commonHost, lineageOf } from "./scene.ts";

export interface Wire {
  link: BlockLink;
  /** One for each target. The first starts at the source, and the others at the pill. */
  lines: Point[][];
  pill: Box | null;
}

const PILL_MARGIN = 3;
/** The line left showing between a pill and a state. */
const SHOWING = 9;
/** Routing pauses this often to let the page respond. */
const SLICE_MS = 30;
/** The search nodes that a chart's lines may share before the router hurries. */
const EFFORT = 1_500_000;

function gridOf(scene: ChartScene, placement: Placement): Grid {
  const grid = new Grid(placement);
  for (const block of scene.blocks) {
    const box = placement.boxes.get(block) as Box;
    grid.claim(box, block.index);
    if (block.children.length > 0) grid.mark({ ...box, width: block.size.width, height: block.size.height - 3 }, TEXT);
  }
  for (const course of placement.courses.values()) {
    if (course.line) grid.markLine(course.line);
    // Routed lines run through cells, and a pill sits squarely on its line.
    else course.pill &&= boxAround(grid.pointOf(grid.cellAt(centreOf(course.pill))), course.pill);
    if (course.pill) grid.mark(grown(course.pill, PILL_MARGIN), TEXT);
  }
  return grid;
}

/** Free room for a pill on its line, as near the line's middle as there is any. */
function spotOn(line: Point[], size: Size, host: Block, grid: Grid): Box | null {
  const spots: { box: Box; travelled: number; bent: boolean }[] = [];
  let length = 0;
  line.slice(1).forEach((to, at) => {
    const from = line[at];
    const span = Math.abs(to.x - from.x) + Math.abs(to.y - from.y);
    const half = (from.y === to.y ? size.width : size.height) / 2;
    for (let offset = (span / 2) % 3; offset < span; offset += 3) {
      const hidesStart = at === 0 && offset < half + SHOWING;
      const hidesEnd = at === line.length - 2 && span - offset < half + SHOWING;
      if (hidesStart || hidesEnd) continue;
      const centre = { x: from.x + Math.sign(to.x - from.x) * offset, y: from.y + Math.sign(to.y - from.y) * offset };
      const bent = Math.min(offset, span - offset) < half + 4;
      spots.push({ box: boxAround(centre, size), travelled: length + offset, bent });
    }
    length += span;
  });
  const ideal = Math.min(length / 2, 140);
  const flaw = ({ travelled, bent }: (typeof spots)[0]): number => Math.abs(travelled - ideal) + (bent ? 300 : 0);
  const free = (cell: number): boolean =>
    grid.owners[cell] === host.index && !(grid.flags[cell] & (TEXT | ACROSS | UPRIGHT));
  const ends = [line[0], line.at(-1) as Point];
  const covers = (box: Box): boolean =>
    ends.some(({ x, y }) => x > box.x && x < box.x + box.width && y > box.y && y < box.y + box.height);
  spots.sort((a, b) => flaw(a) - flaw(b));
  return (
    spots.find(({ box }) => grid.every(grown(box, PILL_MARGIN), free) && !covers(grown(box, SHOWING - 1)))?.box ?? null
  );
}

/** The last resort, when every way is shut: it may cross states. */
function elbow(from: Terminal, to: Terminal): Point[] {
  const [start, end] = [centreOf(from.box), centreOf(to.box)];
  const sign = end.y < start.y ? -1 : 1;
  if (from.at !== "centre") start.y += (sign * from.box.height) / 2;
  if (to.at !== "centre") end.y -= (sign * to.box.height) / 2;
  const y = (start.y + end.y) / 2;
  return corners([start, { x: start.x, y }, { x: end.x, y }, end]);
}

function wirer(scene: ChartScene, placement: Placement, lines: number): (link: BlockLink) => Wire {
  const grid = gridOf(scene, placement);
  const router = new Router(grid, EFFORT / lines);

  /** The terminal on `end`, and the blocks that a line between it and the inside of `host` may pass through. */
  function approach(end: Block, host: Block): { terminal: Terminal; through: number[] } {
    const around = lineageOf(host).includes(end);
    const top = end === host ? host : commonHost(end, host).host;
    const passed = [host, around ? end : (end.parent as Block)].flatMap((block) => {
      const lineage = lineageOf(block);
      return lineage.slice(lineage.indexOf(top));
    });
    const terminal: Terminal = { box: placement.boxes.get(end) as Box, at: around ? "inside" : "outside" };
    return { terminal, through: passed.map(({ index }) => index) };
  }

  /** Makes the middles of a pill's sides the cheap ways out from its centre. */
  function funnel(pill: Box): void {
    const room = grown(pill, PILL_MARGIN);
    const { x, y } = grid.pointOf(grid.cellAt(centreOf(pill)));
    grid.mark(room, ACROSS | UPRIGHT);
    grid.mark({ ...room, x, width: 0 }, ACROSS | UPRIGHT, false);
    grid.mark({ ...room, y, height: 0 }, ACROSS | UPRIGHT, false);
  }

  function spoke(pill: Box, end: Block, host: Block): Point[] {
    const { terminal, through } = approach(end, host);
    const centre: Terminal = { box: pill, at: "centre" };
    const line = router.route(centre, terminal, new Set(through)) ?? elbow(centre, terminal);
    grid.markLine(line);
    return line;
  }

  function direct({ from, host }: BlockLink, to: Block): Point[] {
    const [start, end] = [approach(from, host), approach(to, host)];
    const through = new Set([...start.through, ...end.through]);
    return router.route(start.terminal, end.terminal, through) ?? elbow(start.terminal, end.terminal);
  }

  return (link) => {
    const { from, to, host, forks } = link;
    let { pill, line } = placement.courses.get(link) ?? { pill: null, line: null };
    if (!pill) {
      const lines = [line ?? direct(link, to), ...forks.map((fork) => direct(link, fork))];
      for (const each of lines) grid.markLine(each);
      return { link, pill, lines };
    }
    grid.mark(grown(pill, PILL_MARGIN), TEXT, false);
    if (!line && link.tail && link.head && from !== to) {
      const shortest = direct(link, to);
      const spot = spotOn(shortest, pill, host, grid);
      if (spot) [pill, line] = [spot, shortest];
    }
    funnel(pill);
    if (line) grid.markLine(line);
    else line = [...spoke(pill, from, host).reverse(), ...spoke(pill, to, host).slice(1)];
    const centre = pill;
    const lines = [line, ...forks.map((fork) => spoke(centre, fork, host))];
    grid.mark(grown(pill, PILL_MARGIN), TEXT);
    return { link, pill, lines };
  };
}

export async function wire(scene: ChartScene, placement: Placement): Promise<Wire[]> {
  const wires = new Map<BlockLink, Wire>();
  const loose: BlockLink[] = [];
  for (const link of scene.links) {
    const course = placement.courses.get(link);
    if (course?.line && link.forks.length === 0) wires.set(link, { link, pill: course.pill, lines: [course.line] });
    else loose.push(link);
  }
  if (loose.length === 0) return [...wires.values()];

  const span = ({ from, to }: BlockLink): number => {
    const [a, b] = [from, to].map((block) => centreOf(placement.boxes.get(block) as Box));
    return Math.abs(a.x - b.x) + Math.abs(a.y - b.y);
  };
  const draw = wirer(scene, placement, loose.length);
  let sliceStart = performance.now();
  // Short arrows first, as they have the fewest ways to go.
  for (const link of loose.sort((a, b) => span(a) - span(b))) {
    wires.set(link, draw(link));
    if (performance.now() - sliceStart < SLICE_MS) continue;
    await new Promise((resume) => setTimeout(resume));
    sliceStart = performance.now();
  }
  return scene.links.map((link) => wires.get(link) as Wire);
}
