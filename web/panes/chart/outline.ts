import type { Chart, ChartState, ChartTransition } from "../../../shared/machine/chart.ts";

export type ChartTarget = { kind: "state" | "transition"; id: string };

/** A machine that the chart's own invokes or may spawn. */
export interface ChartChild {
  /** What the parent's machine knows it by. */
  src: string;
  name: string;
  /** The id of its invoke, which its actor gets. Null where no state invokes it. */
  id: string | null;
}

/** A chart with more states than this starts with its deeper levels collapsed. */
const MOST_AT_FIRST = 50;

/** A chart's states and transitions by id, and how they nest. */
export class ChartOutline {
  readonly chart: Chart;
  readonly states: Map<string, ChartState>;
  readonly transitions: Map<string, ChartTransition>;
  /** The states that can be collapsed. */
  readonly containers: ChartState[];
  /** Whether hiding actions could change what is drawn. */
  readonly hasActions: boolean;
  /** Equal for charts with equal content. */
  readonly key: string;

  constructor(chart: Chart, key: string) {
    this.chart = chart;
    this.key = key;
    this.states = new Map(chart.states.map((state) => [state.id, state]));
    this.transitions = new Map(chart.transitions.map((transition) => [transition.id, transition]));
    this.containers = chart.states.filter(({ parent, children }) => parent !== null && children.length > 0);
    this.hasActions =
      chart.transitions.some(({ actions }) => actions.some(({ named }) => named)) ||
      chart.states.some(({ entry, exit, initialActions }) => entry.length + exit.length + initialActions.length > 0);
  }

  /** The state's id, then its ancestors'. Empty for an id that the chart lacks. */
  lineage(id: string | null): string[] {
    const state = id === null ? undefined : this.states.get(id);
    return state ? [state.id, ...this.lineage(state.parent)] : [];
  }

  /** The state that a target is, or leaves. */
  homeOf({ kind, id }: ChartTarget): string | null {
    return kind === "state" ? id : (this.transitions.get(id)?.source ?? null);
  }

  /** The ids of the collapsed states. `opened` holds the user's own choices. */
  collapsed(opened: ReadonlyMap<string, boolean>): string[] {
    const depths = this.chart.states.map(({ path }) => path.length).sort((a, b) => a - b);
    const lastShown = (depths[MOST_AT_FIRST] ?? Number.POSITIVE_INFINITY) - 1;
    return this.containers.filter(({ id, path }) => !(opened.get(id) ?? path.length < lastShown)).map(({ id }) => id);
  }
}
