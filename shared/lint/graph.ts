import type { ChartTransition } from "../machine/chart.ts";
import type { LintFinding } from "./finding.ts";

/** A long route is shown by this many transitions at each end, or its findings would grow with the square of it. */
const ROUTE_END = 100;

/** A directed graph over numbered vertices, some of which stand for taking transitions. No search recurses. */
export class Graph {
  private readonly edges: number[][] = [];
  private readonly taken: (ChartTransition[] | undefined)[] = [];

  add(transitions?: ChartTransition[]): number {
    this.taken.push(transitions);
    return this.edges.push([]) - 1;
  }

  link(from: number, to: number): void {
    this.edges[from].push(to);
  }

  /** Tells whether one edge or more lead to a vertex from any of `starts`. */
  reach(starts: readonly number[]): (vertex: number) => boolean {
    const { previous } = this.search(starts, []);
    return (vertex) => previous[vertex] > 0;
  }

  /** The transitions along a shortest path of one edge or more, or null where there is none. */
  route(starts: readonly number[], goals: readonly number[]): ChartTransition[] | null {
    const { queue, previous, found } = this.search(starts, goals);
    if (!found) return null;
    const route: ChartTransition[] = [];
    for (let index = queue.length - 1; index >= starts.length; index = previous[queue[index]] - 1) {
      const taken = this.taken[queue[index]];
      if (taken) for (const transition of taken) route.push(transition);
    }
    return route.reverse();
  }

  /** Breadth first. `previous` holds, for each vertex reached, one more than its predecessor's index in `queue`. */
  private search(
    starts: readonly number[],
    goals: readonly number[],
  ): { queue: number[]; previous: Int32Array; found: boolean } {
    const previous = new Int32Array(this.edges.length);
    for (const goal of goals) previous[goal] = -1;
    const queue = [...starts];
    for (let index = 0; index < queue.length; index++) {
      for (const next of this.edges[queue[index]]) {
        const mark = previous[next];
        if (mark > 0) continue;
        previous[next] = index + 1;
        queue.push(next);
        if (mark < 0) return { queue, previous, found: true };
      }
    }
    return { queue, previous, found: false };
  }
}

/** What to highlight for a route that leads back to `state`. */
export function cycleOf(state: string, route: readonly ChartTransition[]): LintFinding["cycle"] {
  const shown = route.length > 2 * ROUTE_END ? [...route.slice(0, ROUTE_END), ...route.slice(-ROUTE_END)] : route;
  const states = new Set([state]);
  for (const { source, targets } of shown) {
    states.add(source);
    for (const target of targets) states.add(target);
  }
  return { states: [...states], transitions: shown.map(({ id }) => id) };
}
