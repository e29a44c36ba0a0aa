import type { ElkExtendedEdge, ElkNode } from "elkjs/lib/elk-api.js";
import { type Box, boundsOf, centreOf, moved, type Point, type Size } from "./box.ts";
import type { Direction } from "./estimate.ts";
import { type Block, type BlockLink, isDirect, shapingLinks } from "./scene.ts";
import { gapIn, LANE, rowGap, STEP } from "./spacing.ts";

export type LayOutGraph = (graph: ElkNode) => Promise<ElkNode>;

/** The room kept for a link's pill, and its line where that is already final. */
export interface Course {
  pill: Box | null;
  line: Point[] | null;
}

export interface LaidBand extends Size {
  boxes: Map<Block, Box>;
  courses: Map<BlockLink, Course>;
}

/** Past this many in a band, ELK is told to be quick rather than neat. */
const MANY_LINKS = 30;

export function movedCourse({ pill, line }: Course, by: Point): Course {
  return { pill: pill && moved(pill, by), line: line?.map((point) => moved(point, by)) ?? null };
}

function row(container: Block, sizes: Map<Block, Size>): LaidBand {
  const members = [...sizes];
  const height = Math.max(...members.map(([, size]) => size.height));
  const band: LaidBand = { width: 0, height, boxes: new Map(), courses: new Map() };
  let x = 0;
  for (const [at, [block, size]] of members.entries()) {
    const pair: (Block | null)[] = [block, members[at + 1]?.[0]];
    const joining = container.links.filter(
      ({ tail, head }) => tail !== head && pair.includes(tail) && pair.includes(head),
    );
    band.boxes.set(block, { x, y: (height - size.height) / 2, width: size.width, height: size.height });
    band.width = x + size.width;
    x = band.width + (block.shows ? rowGap(gapIn(container), joining) : STEP);
    if (block.shows) continue;
    // The arrow from an initial dot runs straight to its state.
    const y = height / 2;
    band.courses.set(joining[0], {
      pill: null,
      line: [
        { x: band.width, y },
        { x, y },
      ],
    });
  }
  return band;
}

/** ELK puts a self-loop's label just beyond the loop, so the loop is drawn out to meet it. */
function loopThrough(pill: Box, line: Point[]): Point[] {
  const outwards = line[0].x === line[1].x ? "y" : "x";
  const level = centreOf(pill)[outwards];
  return line.map((point, at) => (at === 0 || at === line.length - 1 ? point : { ...point, [outwards]: level }));
}

function optionsFor(container: Block, direction: Direction, links: number): Record<string, string> {
  const options = {
    algorithm: "layered",
    direction,
    edgeRouting: "ORTHOGONAL",
    separateConnectedComponents: false,
    "spacing.nodeNode": gapIn(container),
    "spacing.edgeNode": 10,
    "spacing.edgeEdge": LANE + 1,
    "spacing.nodeSelfLoop": 11,
    "layered.spacing.nodeNodeBetweenLayers": STEP,
    "layered.spacing.edgeNodeBetweenLayers": 10,
    "layered.spacing.edgeEdgeBetweenLayers": LANE,
    "layered.nodePlacement.strategy": links > MANY_LINKS ? "BRANDES_KOEPF" : "NETWORK_SIMPLEX",
    "layered.nodePlacement.bk.fixedAlignment": "BALANCED",
    "layered.thoroughness": links > MANY_LINKS ? 1 : 7,
    "layered.considerModelOrder.strategy": "NODES_AND_EDGES",
    "layered.edgeLabels.centerLabelPlacementStrategy": "SPACE_EFFICIENT_LAYER",
  };
  return Object.fromEntries(Object.entries(options).map(([name, value]) => [`elk.${name}`, String(value)]));
}

/**
 * Lays out some of a container's children, as one flat graph. An arrow to a state deeper inside one of them is given
 * room as an arrow to that child, and the router draws it later.
 */
export async function layBand(
  container: Block,
  direction: Direction,
  sizes: Map<Block, Size>,
  engine: LayOutGraph,
): Promise<LaidBand> {
  const indexOf = new Map<Block | null, number>([...sizes.keys()].map((block, at) => [block, at]));
  const links = shapingLinks(container).filter(({ tail, head }) => indexOf.has(tail) && indexOf.has(head));
  const states = [...sizes.keys()].filter((block) => block.shows);
  const isLoneState = states.length === 1 && links.every(({ pill }) => !pill);
  if (direction === "ROW" || isLoneState) return row(container, sizes);

  const endsOf = ({ tail, head }: BlockLink): number[] => [indexOf.get(tail) as number, indexOf.get(head) as number];
  // Arrows that point backwards are turned round, so ELK meets no cycle and keeps the reading order.
  const edges = links.map((link, at): ElkExtendedEdge => {
    const [source, target] = endsOf(link).sort((a, b) => a - b);
    const labels = (link.pill ? [link.pill] : []).map(({ width, height }) => {
      return { text: "pill", width, height, layoutOptions: { "elk.edgeLabels.inline": "true" } };
    });
    return { id: `e${at}`, sources: [`n${source}`], targets: [`n${target}`], labels };
  });
  const children = [...sizes.values()].map(({ width, height }, at) => ({ id: `n${at}`, width, height }));
  const graph = await engine({
    id: "band",
    layoutOptions: optionsFor(container, direction, links.length),
    children,
    edges,
  });

  const boxOf = ({ x = 0, y = 0, width = 0, height = 0 }: Partial<Box>): Box => ({ x, y, width, height });
  const boxes = (graph.children ?? []).map(boxOf);
  const courses = (graph.edges ?? []).map(({ labels, sections }, at) => {
    const [{ startPoint, bendPoints = [], endPoint }] = sections ?? [];
    const [source, target] = endsOf(links[at]);
    const line = [startPoint, ...bendPoints, endPoint];
    const pill = labels?.[0] ? boxOf(labels[0]) : null;
    if (pill && source === target) return { pill, line: loopThrough(pill, line) };
    return { pill, line: source > target ? line.reverse() : line };
  });
  const bounds = boundsOf([...boxes, ...courses.flatMap(({ pill, line }) => [pill ?? [], line.map(boxOf)].flat())]);
  const origin = { x: -bounds.x, y: -bounds.y };
  return {
    width: bounds.width,
    height: bounds.height,
    boxes: new Map([...sizes.keys()].map((block, at) => [block, moved(boxes[at], origin)])),
    courses: new Map(
      links.map((link, at) => {
        const { pill, line } = courses[at];
        return [link, movedCourse({ pill, line: isDirect(link) ? line : null }, origin)];
      }),
    ),
  };
}
