import type { AnyStateMachine, AnyStateNode } from "xstate";
import type { Chart, ChartState, ChartTransition } from "../machine/chart.ts";
import { chartOf } from "../machine/chart-of.ts";
import { stateNodes } from "../machine/xstate/implementations.ts";

/** A state of the chart, linked to its relatives. */
export interface TreeState extends ChartState {
  node: AnyStateNode;
  /** The state itself, then its ancestors up to the root. */
  lineage: TreeState[];
  /** The children that can be active, which history states can't. */
  substates: TreeState[];
  transitions: ChartTransition[];
}

/** The machine that the rules look at. */
export class Subject {
  readonly chart: Chart;
  /** In document order. */
  readonly states: TreeState[] = [];
  private readonly byId = new Map<string, TreeState>();
  private readonly derived = new Map<unknown, unknown>();

  constructor(
    readonly id: string,
    readonly machine: AnyStateMachine,
  ) {
    this.chart = chartOf(machine);
    const open: TreeState[] = [];
    for (const [index, node] of stateNodes(machine.root).entries()) {
      const state: TreeState = { node, lineage: [], substates: [], transitions: [], ...this.chart.states[index] };
      open.length = state.path.length;
      if (state.type !== "history") open.at(-1)?.substates.push(state);
      open.push(state);
      state.lineage = open.toReversed();
      this.states.push(state);
      this.byId.set(state.id, state);
    }
    for (const transition of this.chart.transitions) this.state(transition.source).transitions.push(transition);
  }

  state(id: string): TreeState {
    return this.byId.get(id) as TreeState;
  }

  /** A history state's default target may name nothing: XState only finds out when it gets there. */
  named(ids: string[]): TreeState[] {
    return ids.flatMap((id) => this.byId.get(id) ?? []);
  }

  /** Runs an analysis when a rule first needs it, and once for all rules. */
  once<Result>(analyse: (subject: Subject) => Result): Result {
    if (!this.derived.has(analyse)) this.derived.set(analyse, analyse(this));
    return this.derived.get(analyse) as Result;
  }
}

/** A state is within itself. */
export function isWithin(state: TreeState, ancestor: TreeState): boolean {
  return state.lineage[state.path.length - ancestor.path.length] === ancestor;
}

export function leavesOf(state: TreeState): TreeState[] {
  return state.substates.length > 0 ? state.substates.flatMap(leavesOf) : [state];
}

/** Whether entering the state finishes the machine, whatever else is active. */
export function endsMachine(state: TreeState): boolean {
  return state.type === "final" && state.lineage.length === 2 && state.lineage[1].type === "compound";
}
