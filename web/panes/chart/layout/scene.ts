import type { Chart, ChartState, ChartTransition } from "../../../../shared/machine/chart.ts";
import { addToGroup } from "../../../../shared/values/groups.ts";
import { type FindingPlace, groupByRule } from "../finding-groups.ts";
import type { Size } from "./box.ts";
import { type Captioning, type Face, faceOf, type Pill, pillOf } from "./captions.ts";
import { flowOrder } from "./flow-order.ts";

/** A visible state, or the dot that points at an initial one. */
export interface Block {
  index: number;
  parent: Block | null;
  /** In the order in which they are read. A dot comes first, just before its state. */
  children: Block[];
  /** Null for a dot. */
  shows: { state: ChartState; face: Face; hidden: number } | null;
  /** Without its children. */
  size: Size;
  /** The links whose nearest common container this is. */
  links: BlockLink[];
  /** How many arrows must find a way through it, between its children. */
  traffic: number;
}

export interface BlockLink {
  from: Block;
  to: Block;
  /** A transition's further targets. */
  forks: Block[];
  host: Block;
  /** The host's children that hold each end; null where the end is the host itself. */
  tail: Block | null;
  head: Block | null;
  /** Null for the arrow from a dot, or from a history state to its default. */
  pill: Pill | null;
}

/** What is visible of a chart, with sizes and no positions. The root is the first block. */
export interface ChartScene {
  blocks: Block[];
  links: BlockLink[];
}

const DOT = { width: 8, height: 8 };
const MOST_DRAWN_LOOPS = 1;
const MOST_DEEP_LINKS = 24;

export function lineageOf(block: Block): Block[] {
  return block.parent ? [...lineageOf(block.parent), block] : [block];
}

export function commonHost(from: Block, to: Block): Pick<BlockLink, "host" | "tail" | "head"> {
  if (from === to) return { host: from.parent as Block, tail: from, head: to };
  const [up, down] = [lineageOf(from), lineageOf(to)];
  let depth = 1;
  while (up[depth] && up[depth] === down[depth]) depth++;
  return { host: up[depth - 1], tail: up[depth] ?? null, head: down[depth] ?? null };
}

/** Whether the link joins two of its host's children, and nothing deeper. */
export function isDirect({ from, to, tail, head }: BlockLink): boolean {
  return from === tail && to === head;
}

/** The links that decide where a container's children go. A crowd of links to deeper states would only slow ELK. */
export function shapingLinks({ links }: Block): BlockLink[] {
  const between = links.filter(({ tail, head }) => tail && head);
  const direct = between.filter(isDirect);
  return between.length - direct.length > MOST_DEEP_LINKS ? direct : between;
}

/** What follows a listed handler's name: a sign that it re-enters its state, or enters one inside it. */
function markOf({ targets }: ChartTransition, isLoop: boolean): string {
  if (isLoop) return " ↻";
  return targets.length > 0 ? " ↘" : "";
}

export interface SceneRequest extends Captioning {
  chart: Chart;
  collapsed: ReadonlySet<string>;
  findings: readonly FindingPlace[];
}

export function sceneOf({ chart, collapsed, findings, ...captioning }: SceneRequest): ChartScene {
  const scene: ChartScene = { blocks: [], links: [] };
  const add = (parent: Block | null): Block => {
    const block = { index: scene.blocks.length, parent, children: [], shows: null, size: DOT, links: [], traffic: 0 };
    scene.blocks.push(block);
    parent?.children.push(block);
    return block;
  };
  const connect = (from: Block, [to, ...forks]: Block[], pill: Pill | null): void => {
    const link = { from, to, forks, pill, ...commonHost(from, to) };
    scene.links.push(link);
    link.host.links.push(link);
    for (const end of [from, to, ...forks]) {
      const lineage = lineageOf(end);
      for (const passed of lineage.slice(lineage.indexOf(link.host) + 1, -1)) passed.traffic++;
    }
  };

  /** Every state's block, or that of the collapsed state that hides it. */
  const blockOf = new Map<string, Block>();
  const visible = new Map<Block, ChartState>();
  const hidden = new Map<Block, string[]>();
  for (const state of chart.states) {
    const parent = state.parent === null ? null : (blockOf.get(state.parent) as Block);
    const hides = parent !== null && collapsed.has((visible.get(parent) as ChartState).id);
    const block = hides ? parent : add(parent);
    blockOf.set(state.id, block);
    if (hides) addToGroup(hidden, block, state.id);
    else visible.set(block, state);
  }
  const blocksOf = (ids: string[]): Block[] => [...new Set(ids.flatMap((id) => blockOf.get(id) ?? []))];

  /** A finding goes on its transition's pill. Where that has none, it goes on what shows its state. */
  const unplaced = new Set(findings);
  const takeBadges = (belongs: (place: FindingPlace) => boolean): FindingPlace[][] => {
    const places = [...unplaced].filter(belongs);
    for (const place of places) unplaced.delete(place);
    return groupByRule(places);
  };
  const pillFor = (transitions: ChartTransition[], mark?: string): Pill => {
    const badges = takeBadges((place) => transitions.some(({ id }) => id === place.transition));
    return pillOf(transitions, { ...captioning, badges, mark });
  };

  const inward = new Map<Block, ChartTransition[]>();
  const bundles = new Map<string, ChartTransition[]>();
  for (const transition of chart.transitions) {
    const from = blockOf.get(transition.source) as Block;
    const targets = blocksOf(transition.targets);
    const own = visible.get(from)?.id === transition.source;
    if (targets.every((target) => target === from)) {
      if (own) addToGroup(inward, from, transition);
      continue;
    }
    // Transitions from inside a collapsed state share one arrow where their ends are the same.
    const ends = [from, ...targets].map(({ index }) => index).join();
    addToGroup(bundles, own ? transition.id : ends, transition);
  }
  for (const bundle of bundles.values()) {
    const from = blockOf.get(bundle[0].source) as Block;
    const selfLast = blocksOf(bundle[0].targets).sort((a, b) => Number(a === from) - Number(b === from));
    connect(from, selfLast, pillFor(bundle));
  }

  for (const [block, state] of visible) {
    const handlers = inward.get(block) ?? [];
    const loops = handlers.filter(({ targets }) => targets.length === 1 && targets[0] === state.id);
    const drawn = block.parent && loops.length <= MOST_DRAWN_LOOPS ? loops : [];
    for (const loop of drawn) connect(block, [block], pillFor([loop]));
    const listed = handlers
      .filter((handler) => !drawn.includes(handler))
      .map((handler) => pillFor([handler], markOf(handler, loops.includes(handler))));
    const badges = takeBadges((place) => blockOf.get(place.state) === block);
    const spawnable = block.parent ? [] : chart.spawnable;
    const face = faceOf(state, { ...captioning, listed, collapsed: hidden.has(block), badges, spawnable });
    block.shows = { state, face, hidden: hidden.get(block)?.length ?? 0 };
    block.size = face;
    const defaults = state.history ? blocksOf(state.initial) : [];
    if (defaults.length > 0) connect(block, defaults, null);
  }

  for (const [block, state] of visible) {
    if (state.type !== "compound" || hidden.has(block)) continue;
    const [first = block.children[0]] = blocksOf(state.initial).filter(({ parent }) => parent === block);
    const order = flowOrder(block, first);
    const dot = add(block);
    block.children = [dot, ...order];
    connect(dot, [first], null);
  }
  return scene;
}
