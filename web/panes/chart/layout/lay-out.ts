import type { ChartState } from "../../../../shared/machine/chart.ts";
import type { LayOutGraph } from "./band.ts";
import { type Box, fitScale, type Point, type Size } from "./box.ts";
import { type Face, type Pill, TITLE_HEIGHT } from "./captions.ts";
import { type Placement, place } from "./place.ts";
import { planFor } from "./plan.ts";
import { type Block, type ChartScene, type SceneRequest, sceneOf } from "./scene.ts";
import { type Wire, wire } from "./wire.ts";

/** A visible state. Boxes and points are all in the root's coordinates. */
export interface Figure {
  state: ChartState;
  face: Face;
  box: Box;
  children: Figure[];
  /** How many states it hides by being collapsed. */
  hidden: number;
  /** How much of its title row no arrow crosses. */
  clearWidth: number;
}

export interface Arrow {
  pill: Pill;
  box: Box;
  lines: Point[][];
}

export interface Layout extends Size {
  /** By state id, the root first. */
  figures: Map<string, Figure>;
  arrows: Arrow[];
  /** Arrows with no label: from a dot to an initial state, and from a history state to its default. */
  pointers: { dot: Box | null; lines: Point[][] }[];
  /** Whether ELK failed, so that the states just stand in rows. */
  plain: boolean;
}

interface LayoutRequest extends Omit<SceneRequest, "roomy"> {
  pane: Size;
  engine: LayOutGraph;
}

/** Descriptions are written out if the chart still fits at this scale. */
const ROOMY_SCALE = 0.95;
const AI_ROOMY_SCALE = 0.75;
const MOST_ROOMY_BLOCKS = 40;
/** The part of a title row that its text reaches down to. */
const TITLE_ROW = TITLE_HEIGHT - 2;

function clearWidthOf(box: Box, wires: Wire[]): number {
  let right = box.x + box.width;
  for (const line of wires.flatMap(({ lines }) => lines)) {
    line.slice(1).forEach((to, at) => {
      const from = line[at];
      const inRow = Math.max(from.y, to.y) > box.y + 1 && Math.min(from.y, to.y) < box.y + TITLE_ROW;
      if (inRow && Math.max(from.x, to.x) > box.x) right = Math.min(right, from.x, to.x);
    });
  }
  for (const { pill } of wires) {
    const inRow = pill && pill.y + pill.height > box.y && pill.y < box.y + TITLE_ROW;
    if (inRow && pill.x > box.x) right = Math.min(right, pill.x);
  }
  return right - box.x;
}

async function finish(scene: ChartScene, placement: Placement, plain: boolean): Promise<Layout> {
  const { width, height, boxes } = placement;
  boxes.set(scene.blocks[0], { x: 0, y: 0, width, height });
  const wires = await wire(scene, placement);
  const layout: Layout = { width, height, figures: new Map(), arrows: [], pointers: [], plain };
  const figureOf = (block: Block | null): Figure | undefined =>
    block?.shows ? layout.figures.get(block.shows.state.id) : undefined;
  for (const block of scene.blocks) {
    if (!block.shows) continue;
    const box = boxes.get(block) as Box;
    const clearWidth = block.shows.face.remark ? clearWidthOf(box, wires) : 0;
    const figure = { ...block.shows, box, children: [], clearWidth };
    layout.figures.set(figure.state.id, figure);
    figureOf(block.parent)?.children.push(figure);
  }
  for (const { link, pill: box, lines } of wires) {
    if (link.pill && box) layout.arrows.push({ pill: link.pill, box, lines });
    else layout.pointers.push({ dot: link.from.shows ? null : (boxes.get(link.from) as Box), lines });
  }
  return layout;
}

/** Lays a chart out to suit the pane's shape. If the engine fails, the layout is plain and keeps the same rules. */
export async function layOut({ pane, engine, ...request }: LayoutRequest): Promise<Layout> {
  const compact = sceneOf({ ...request, roomy: false });
  let scene = compact;
  let plan = planFor(compact, pane, false);
  // An AI acts on the descriptions, so where it does they are worth a smaller chart.
  const leastScale = request.chart.states.some(({ pausesForAi }) => pausesForAi) ? AI_ROOMY_SCALE : ROOMY_SCALE;
  if (compact.blocks.length <= MOST_ROOMY_BLOCKS && fitScale(plan, pane) > leastScale) {
    const roomy = sceneOf({ ...request, roomy: true });
    const roomyPlan = planFor(roomy, pane, false);
    if (fitScale(roomyPlan, pane) >= leastScale) [scene, plan] = [roomy, roomyPlan];
  }
  const placement = await place(plan, engine).catch(() => null);
  if (placement) return finish(scene, placement, false);
  return finish(compact, await place(planFor(compact, pane, true), engine), true);
}
