import type { StateValue } from "xstate";
import { type Chart, type ChartState, type ChartTransition, matchesDescriptor } from "../../machine/chart.ts";
import type { ActorStatus } from "../../machine/recording.ts";
import type { Microstep, Step } from "../../machine/step.ts";
import type { Configuration } from "../../machine/xstate/configuration.ts";
import { addToGroup, remembered } from "../../values/groups.ts";

/** Reads recorded values and transitions in terms of one chart. Actors of one machine share it. */
export class RecordedChart {
  /** Each one's `index` is its place here. */
  readonly configurations: Configuration[] = [];
  private readonly byKey = new Map<string, Configuration>();
  private readonly steps = new Map<string, Step>();
  private readonly childrenOf = new Map<string | null, ChartState[]>();
  private transitions = new Map<string, ChartTransition>();

  /** An actor that is no machine has no chart. */
  constructor(public chart: Chart | null) {
    this.use(chart);
  }

  /** Reads what follows in terms of this chart, which has all the states of the one before. */
  use(chart: Chart | null): void {
    this.chart = chart;
    this.steps.clear();
    this.byKey.clear();
    this.childrenOf.clear();
    for (const state of chart?.states ?? []) addToGroup(this.childrenOf, state.parent, state);
    this.transitions = new Map(chart?.transitions.map((transition) => [transition.id, transition]));
  }

  configurationOf(value: StateValue, status: ActorStatus): Configuration {
    const key = `${status} ${JSON.stringify(value)}`;
    return remembered(this.byKey, key, () => {
      const active = this.chart ? this.activeIn(this.chart.states[0], value) : [];
      const configuration = { key, value, status, active, isInternal: false, index: this.configurations.length };
      this.configurations.push(configuration);
      return configuration;
    });
  }

  /** What one event did. A start has no `from` and no type. */
  stepOf(from: Configuration | undefined, type: string, microsteps: Microstep[], to: Configuration): Step {
    const key = `${from?.index} ${to.index} ${type} ${JSON.stringify(microsteps)}`;
    return remembered(this.steps, key, () => {
      const taken = microsteps.flatMap(({ transitions }) => transitions);
      const entered = from ? microsteps.flatMap((microstep) => microstep.entered) : enteredAtStart(microsteps, to);
      const refused = from && taken.length === 0 ? this.guardedHandlers(from, type) : [];
      return { fate: this.fateOf(taken, refused, from, to), to, microsteps, entered, taken, refused };
    });
  }

  private fateOf(taken: string[], refused: string[], from: Configuration | undefined, to: Configuration): Step["fate"] {
    if (to.status === "error") return "failed";
    if (!this.chart) return "updated";
    if (to !== from || taken.some((id) => this.transitions.get(id)?.targets.length)) return "moved";
    if (taken.length > 0) return "updated";
    return refused.length > 0 ? "blocked" : "ignored";
  }

  /** Where an event took no transition, each of these said no. */
  private guardedHandlers({ active }: Configuration, type: string): string[] {
    const isHandler = ({ source, event, guard }: ChartTransition): boolean =>
      guard !== null && matchesDescriptor(event, type) && active.includes(source);
    return this.chart?.transitions.filter(isHandler).map(({ id }) => id) ?? [];
  }

  private activeIn(state: ChartState, value: StateValue | undefined): string[] {
    const inner = typeof value === "string" ? { [value]: undefined } : (value ?? {});
    const children = this.childrenOf.get(state.id)?.filter(({ key }) => Object.hasOwn(inner, key)) ?? [];
    return [state.id, ...children.flatMap((child) => this.activeIn(child, inner[child.key]))];
  }
}

function enteredAtStart(microsteps: Microstep[], { active }: Configuration): string[] {
  return [...new Set([...microsteps.flatMap(({ entered }) => entered), ...active])];
}
