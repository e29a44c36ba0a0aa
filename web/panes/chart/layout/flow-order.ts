import type { Block } from "./scene.ts";

/** Depth-first, with a stack of its own, as a chain of states may be thousands long. */
function finishingOrder(start: Block, nextOf: (block: Block) => Block[], seen: Set<Block>): [Block, number][] {
  if (seen.has(start)) return [];
  const finished: [block: Block, reach: number][] = [];
  const enter = (block: Block) => ({ block, before: seen.add(block).size, rest: nextOf(block).values() });
  const stack = [enter(start)];
  for (let top = stack.at(-1); top; top = stack.at(-1)) {
    const { value: next } = top.rest.next();
    if (!next) {
      finished.push([top.block, seen.size - top.before]);
      stack.pop();
    } else if (!seen.has(next)) stack.push(enter(next));
  }
  return finished;
}

/**
 * A container's children in reading order: `first` leads, only arrows that close a cycle point backwards, and a short
 * side branch stays next to the state that it leaves, ahead of the main line. Any stretch of it makes a sensible band.
 */
export function flowOrder(container: Block, first: Block): Block[] {
  const successors = new Map(container.children.map((child): [Block, Block[]] => [child, []]));
  for (const { tail, head } of container.links) if (tail && head) successors.get(tail)?.push(head);
  const walk = (nextOf: (block: Block) => Block[]): [Block, number][] => {
    const seen = new Set<Block>();
    return [first, ...container.children].flatMap((start) => finishingOrder(start, nextOf, seen).reverse());
  };
  const reach = new Map(walk((block) => successors.get(block) ?? []));
  const farthestFirst = (a: Block, b: Block): number => (reach.get(b) ?? 0) - (reach.get(a) ?? 0) || b.index - a.index;
  return walk((block) => (successors.get(block) ?? []).toSorted(farthestFirst)).map(([block]) => block);
}
