import { type Box, centreOf, type Point } from "./box.ts";
import { ACROSS, type Grid, TEXT, UPRIGHT, VERGE } from "./grid.ts";
import { MinQueue } from "./min-queue.ts";

/** An end of a line: a state's border, met from outside or from inside, or the centre of a pill. */
export interface Terminal {
  box: Box;
  at: "outside" | "inside" | "centre";
}

interface Port {
  point: Point;
  /** The first cell at which the line may turn, and whether it runs vertically until there. */
  cell: number;
  upright: boolean;
  cost: number;
}

/** In steps of one cell. */
const COST = { turn: 6, crossing: 5, overlap: 14, text: 400, verge: 1.2, offCentre: 3.6 };
/** The straight run at each end, which holds the arrowhead, and the rounded corner that a line keeps off. */
const STUB = 8;
const CORNER = 9;

function stepCost(flags: number, upright: boolean): number {
  const [same, other] = upright ? [UPRIGHT, ACROSS] : [ACROSS, UPRIGHT];
  return (
    1 +
    (flags & same ? COST.overlap : 0) +
    (flags & other ? COST.crossing : 0) +
    (flags & TEXT ? COST.text : 0) +
    (flags & VERGE ? COST.verge : 0)
  );
}

function portsOf(grid: Grid, { box, at }: Terminal, open: (cell: number) => boolean): Port[] {
  const centre = centreOf(box);
  if (at === "centre") {
    const cell = grid.cellAt(centre);
    return [true, false].map((upright) => ({ point: grid.pointOf(cell), cell, upright, cost: 0 }));
  }
  const { pitch } = grid;
  const ports: Port[] = [];
  for (const upright of [true, false]) {
    const [along, across] = upright ? (["x", "y"] as const) : (["y", "x"] as const);
    const [length, depth] = upright ? [box.width, box.height] : [box.height, box.width];
    const last = box[along] + length - CORNER;
    for (const side of [-1, 1]) {
      const border = centre[across] + (side * depth) / 2;
      const sign = at === "outside" ? side : -side;
      const beyond = (distance: number): number => sign * Math.ceil((sign * border + distance) / pitch) * pitch;
      for (let spot = Math.ceil((box[along] + CORNER) / pitch) * pitch; spot <= last; spot += pitch) {
        const pointAt = (level: number): Point => (upright ? { x: spot, y: level } : { x: level, y: spot });
        const stub = [...new Set([beyond(3.5), beyond(STUB)])].map((level) => grid.cellAt(pointAt(level)));
        if (!stub.every(open)) continue;
        const offCentre = at === "outside" ? (Math.abs(spot - centre[along]) / length) * COST.offCentre : 0;
        const cost = stub.reduce((sum, cell) => sum + stepCost(grid.flags[cell], upright) / stub.length, offCentre);
        ports.push({ point: pointAt(border), cell: stub.at(-1) as number, upright, cost: 2 * cost });
      }
    }
  }
  return ports;
}

function distanceTo({ box, at }: Terminal, x: number, y: number): number {
  const dx = Math.max(box.x - x, x - box.x - box.width);
  const dy = Math.max(box.y - y, y - box.y - box.height);
  return at === "inside" ? Math.max(0, -Math.max(dx, dy)) : Math.max(0, dx) + Math.max(0, dy);
}

/** Drops the points at which a line doesn't turn. */
export function corners(line: Point[]): Point[] {
  const kept: Point[] = [];
  for (const point of line) {
    const [a, b] = kept.slice(-2);
    if (b && ((a.x === b.x && b.x === point.x) || (a.y === b.y && b.y === point.y))) kept.pop();
    kept.push(point);
  }
  return kept;
}

/** Finds right-angled lines on a grid by A*, with few turns and crossings. A search node is a cell and an axis. */
export class Router {
  /** How many nodes a search visits before it starts to give up the best line for speed. */
  private readonly patience: number;
  private readonly grid: Grid;
  private readonly costs: Float32Array;
  private readonly previous: Int32Array;

  constructor(grid: Grid, patience: number) {
    this.patience = patience;
    this.grid = grid;
    this.costs = new Float32Array(grid.flags.length * 2);
    this.previous = new Int32Array(grid.flags.length * 2);
  }

  /** A line that passes only through the blocks in `through`, or null if there is none. */
  route(from: Terminal, to: Terminal, through: ReadonlySet<number>): Point[] | null {
    const { grid, costs, previous, patience } = this;
    const { columns, pitch, owners, flags } = grid;
    const open = (cell: number): boolean => through.has(owners[cell]);
    const nodeOf = ({ cell, upright }: Port): number => cell * 2 + Number(upright);
    const starts = portsOf(grid, from, open);
    const goals = new Map(portsOf(grid, to, open).map((port) => [nodeOf(port), port]));
    if (goals.size === 0) return null;

    const queue = new MinQueue();
    const touched: number[] = [];
    const urgency = (cost: number): number => cost / Math.max(1.1, touched.length / patience);
    // A cost of 0 means not reached, and a negative one settled.
    const reach = (node: number, cost: number, before: number): void => {
      if (costs[node] === 0) touched.push(node);
      else if (costs[node] <= cost) return;
      costs[node] = cost;
      previous[node] = before;
      const cell = node >> 1;
      const left = distanceTo(to, (cell % columns) * pitch, Math.floor(cell / columns) * pitch) / pitch;
      queue.push(node, urgency(cost) + left);
    };
    // A line's first node has `~index` of its port in place of a previous node.
    for (const [at, port] of starts.entries()) reach(nodeOf(port), 1 + port.cost, ~at);

    let node = queue.pop();
    // A goal is queued once more as `~node`, with its port's cost added. The search ends when one of those comes out.
    for (; node !== undefined && node >= 0; node = queue.pop()) {
      const cost = costs[node];
      if (cost < 0) continue;
      costs[node] = -1;
      const goal = goals.get(node);
      if (goal) queue.push(~node, urgency(cost + goal.cost));
      const [cell, axis] = [node >> 1, node & 1];
      reach(node ^ 1, cost + COST.turn + (flags[cell] & (ACROSS | UPRIGHT) ? COST.overlap : 0), node);
      for (let sign = -1; sign <= 1; sign += 2) {
        const next = cell + sign * (axis ? columns : 1);
        if (open(next)) reach(next * 2 + axis, cost + stepCost(flags[next], axis === 1), node);
      }
    }
    for (const each of touched) costs[each] = 0;
    if (node === undefined) return null;

    const line = [(goals.get(~node) as Port).point];
    let step = ~node;
    for (; step >= 0; step = previous[step]) line.push(grid.pointOf(step >> 1));
    return corners([...line, starts[~step].point].reverse());
  }
}
