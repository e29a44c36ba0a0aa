import { matchesState, type StateValue } from "xstate";
import { type Chart, stateName } from "../../machine/chart.ts";
import type { Configuration } from "../../machine/xstate/configuration.ts";
import { remembered } from "../../values/groups.ts";

/** XState's `matches`, which also takes a state as the lists spell it: by the end of its path, or several with commas. */
export class StateMatcher {
  /** The names that were asked about, and that no state has. */
  readonly unknown = new Set<string>();
  private readonly idsByName = new Map<string, string[]>();

  constructor(private readonly chart: Chart) {}

  matches(wanted: StateValue, { value, active }: Configuration): boolean {
    if (matchesState(wanted, value)) return true;
    if (typeof wanted !== "string") return false;
    const names = this.idsOf(wanted).length > 0 ? [wanted] : wanted.split(",").map((name) => name.trim());
    for (const name of names) {
      if (this.idsOf(name).length === 0) this.unknown.add(name);
    }
    return names.every((name) => this.idsOf(name).some((id) => active.includes(id)));
  }

  /** A whole path or an id means that state alone. */
  private idsOf(name: string): string[] {
    return remembered(this.idsByName, name, () => {
      const { states } = this.chart;
      const exact = states.filter((state) => state.path.join(".") === name || `#${state.id}` === name);
      const named = exact.length > 0 ? exact : states.filter((state) => stateName(state).endsWith(`.${name}`));
      return named.map(({ id }) => id);
    });
  }
}
