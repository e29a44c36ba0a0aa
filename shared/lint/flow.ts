import type { ChartTransition } from "../machine/chart.ts";
import { Graph } from "./graph.ts";
import { endsMachine, isWithin, leavesOf, type Subject, type TreeState } from "./subject.ts";

// Every path that the machine can take, and some that it can't, in a graph about the size of the chart. The graph
// follows one active leaf at a time: an edge leads from a leaf to each transition that can exit it, and from there to
// each state that the transition may enter. No re-entry is lost that way, because a transition that enters a state
// exits every leaf under that state's nearest active ancestor.

/** What an analysis knows of the ways through a machine. */
export interface Paths {
  reaches(state: TreeState): boolean;
  /** The transitions from one entry of the state to the next, or null where there is no second entry. */
  routeBack(state: TreeState): ChartTransition[] | null;
}

interface Vertices {
  /** The state is the followed leaf, or an ancestor of it. */
  active: number;
  /** It is entered: with its initial states, on the way to a target inside it, or with whatever history remembers. */
  entered: number;
  crossed: number;
  restored: number;
}

/** The state inside which a transition exits and enters states. Undefined where it enters the root again. */
export function domainOf(source: TreeState, targets: TreeState[], reenter: boolean): TreeState | undefined {
  if (!reenter && targets.every((target) => isWithin(target, source))) return source;
  const holds = (outer: TreeState): boolean => targets.every((target) => target !== outer && isWithin(target, outer));
  return source.lineage.slice(1).find(holds) ?? (reenter ? undefined : source.lineage.at(-1));
}

export class Flow implements Paths {
  static of(subject: Subject): Flow {
    return new Flow(subject);
  }

  private readonly graph = new Graph();
  private readonly vertices = new Map<TreeState, Vertices>();
  private readonly taking = new Map<ChartTransition, number>();
  private readonly reached: (vertex: number) => boolean;

  private constructor(private readonly subject: Subject) {
    const { graph } = this;
    for (const state of subject.states) {
      const [active, entered, crossed, restored] = [graph.add(), graph.add(), graph.add(), graph.add()];
      this.vertices.set(state, { active, entered, crossed, restored });
    }
    for (const state of subject.states) {
      if (state.type !== "history") this.addState(state);
      const settled = new Set<string>();
      for (const transition of state.transitions) {
        if (!settled.has(transition.event) && transition.targets.length > 0) this.addTransition(state, transition);
        if (!transition.guard) settled.add(transition.event);
      }
    }
    const start = graph.add();
    graph.link(start, this.at(subject.states[0]).entered);
    this.reached = graph.reach([start]);
  }

  reaches(state: TreeState): boolean {
    return this.entries(state).some(this.reached);
  }

  routeBack(state: TreeState): ChartTransition[] | null {
    return this.graph.route(this.leaves(state), this.entries(state));
  }

  /** Whether one of these states can be active, or one of these transitions taken, between two entries of `state`. */
  passesBetweenEntries(state: TreeState, states: Set<TreeState>, transitions: ChartTransition[]): boolean {
    if (states.size === 0 && transitions.length === 0) return false;
    const follows = this.graph.reach(this.leaves(state));
    const starts = transitions.map((transition) => this.taking.get(transition) ?? -1).filter(follows);
    for (const other of states) {
      if (isWithin(state, other) || isWithin(other, state)) return true;
      if (follows(this.at(other).active)) starts.push(...this.leaves(other));
    }
    return this.graph.route(starts, this.entries(state)) !== null;
  }

  private at(state: TreeState): Vertices {
    return this.vertices.get(state) as Vertices;
  }

  private entries(state: TreeState): number[] {
    const { entered, crossed, restored } = this.at(state);
    return [entered, crossed, restored];
  }

  private leaves(state: TreeState): number[] {
    return leavesOf(state)
      .map((leaf) => this.at(leaf).active)
      .filter(this.reached);
  }

  private addState(state: TreeState): void {
    const { graph } = this;
    const { active, entered, restored } = this.at(state);
    if (state.lineage.length > 1 && !endsMachine(state)) graph.link(active, this.at(state.lineage[1]).active);
    if (state.substates.length === 0) graph.link(entered, active);
    this.enterInside(entered, state);
    graph.link(restored, entered);
    for (const child of state.substates) graph.link(restored, this.at(child).restored);
  }

  private addTransition(source: TreeState, transition: ChartTransition): void {
    const taking = this.graph.add([transition]);
    this.taking.set(transition, taking);
    const targets = this.subject.named(transition.targets);
    const domain = domainOf(source, this.withDefaults(targets), transition.reenter);
    for (const outer of source.lineage) {
      // Leaving a parallel state exits the leaves of its other regions too.
      if (outer === source || outer.type === "parallel") this.graph.link(this.at(outer).active, taking);
      if (outer === domain) break;
    }
    if (domain === source && targets.includes(source)) this.enterInside(taking, source);
    const entered = targets.filter((target) => target !== source || domain !== source);
    this.enter(taking, entered, domain);
  }

  /** Adds where each history state among the targets leads while it remembers nothing. */
  private withDefaults(targets: TreeState[]): TreeState[] {
    const all = new Set(targets);
    for (const target of all) {
      if (target.type !== "history") continue;
      const parent = target.lineage[1];
      const initial = parent.type === "parallel" ? [parent.id] : parent.initial;
      for (const state of this.subject.named(target.initial.length > 0 ? target.initial : initial)) all.add(state);
    }
    return [...all];
  }

  private enterInside(from: number, state: TreeState): void {
    this.enter(from, state.type === "parallel" ? state.substates : this.subject.named(state.initial), state);
  }

  private enter(from: number, targets: TreeState[], domain: TreeState | undefined): void {
    const { graph } = this;
    const onTheWay = new Set<TreeState>();
    for (const target of this.withDefaults(targets)) {
      if (target.type === "history") {
        const kind = target.history === "deep" ? "restored" : "entered";
        for (const child of target.lineage[1].substates) graph.link(from, this.at(child)[kind]);
      } else graph.link(from, this.at(target).entered);
      for (const outer of target.lineage) {
        onTheWay.add(outer);
        if (outer === domain) break;
      }
    }
    for (const outer of onTheWay) {
      if (outer !== domain) graph.link(from, this.at(outer).crossed);
      if (outer.type !== "parallel") continue;
      for (const region of outer.substates) if (!onTheWay.has(region)) graph.link(from, this.at(region).entered);
    }
  }
}
