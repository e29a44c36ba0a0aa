import { type ChartTransition, stateName } from "../../machine/chart.ts";
import { transitionPlace } from "../../machine/config-path.ts";
import type { LintFinding } from "../finding.ts";
import { domainOf } from "../flow.ts";
import { cycleOf, Graph } from "../graph.ts";
import { warning } from "../report.ts";
import { endsMachine, type Subject, type TreeState } from "../subject.ts";

/** The eventless transition that a leaf takes when every guard says no. */
interface Fallthrough {
  transition: ChartTransition;
  /** The leaves that it ends in. History's can't be known, and are left out. */
  landings: TreeState[];
  /** A guarded transition is tried before it. */
  avoidable: boolean;
  assigns: boolean;
}

function initialLeaves(subject: Subject, state: TreeState): TreeState[] {
  if (state.type === "history") return [];
  if (state.substates.length === 0) return [state];
  const inside = state.type === "parallel" ? state.substates : subject.named(state.initial);
  return inside.flatMap((child) => initialLeaves(subject, child));
}

function fallthroughOf(subject: Subject, leaf: TreeState): Fallthrough | null {
  const tried = leaf.lineage.flatMap(({ transitions }) => transitions.filter(({ kind }) => kind === "always"));
  const transition = tried.find(({ guard }) => !guard);
  if (!transition || leaf.substates.length > 0 || leaf.type === "history" || endsMachine(leaf)) return null;
  const targets = subject.named(transition.targets);
  const landings = targets.length > 0 ? targets.flatMap((target) => initialLeaves(subject, target)) : [leaf];
  const domain = targets.length > 0 ? domainOf(subject.state(transition.source), targets, transition.reenter) : leaf;
  const crossed = ({ lineage }: TreeState): TreeState[] =>
    domain ? lineage.slice(0, -domain.lineage.length) : lineage;
  const actions = [
    ...crossed(leaf).flatMap(({ exit }) => exit),
    ...transition.actions,
    ...landings.flatMap(crossed).flatMap(({ entry, initialActions }) => [...entry, ...initialActions]),
  ];
  const assigns = actions.some(({ builtin }) => builtin === "xstate.assign");
  return { transition, landings, avoidable: transition !== tried[0], assigns };
}

/** The routes that fall through back to their start, using only the steps that pass `keep`. */
function loops(steps: Map<TreeState, Fallthrough>, keep: (step: Fallthrough) => boolean): ChartTransition[][] {
  const graph = new Graph();
  const kept = [...steps].filter(([, step]) => keep(step));
  const vertices = new Map(kept.map(([leaf, step]) => [leaf, graph.add([step.transition])]));
  for (const [from, [leaf, { landings, assigns }]] of kept.entries()) {
    // XState stops after an eventless step that changes neither states nor context.
    if (landings.includes(leaf) && !assigns) continue;
    for (const landing of landings) if (vertices.has(landing)) graph.link(from, vertices.get(landing) as number);
  }
  const routes: ChartTransition[][] = [];
  const covered = new Set<ChartTransition>();
  for (const [vertex, [, { transition }]] of kept.entries()) {
    const route = covered.has(transition) ? null : graph.route([vertex], [vertex]);
    if (route) routes.push([transition, ...route.slice(0, -1)]);
    for (const taken of route ?? []) covered.add(taken);
  }
  return routes;
}

/** A loop never ends if it has no guarded way out, or changes nothing that could make a guard think again. */
function endlessRoutes(subject: Subject): Map<ChartTransition, ChartTransition[]> {
  const steps = new Map<TreeState, Fallthrough>();
  for (const state of subject.states) {
    const step = fallthroughOf(subject, state);
    if (step) steps.set(state, step);
  }
  const routes = [...loops(steps, ({ avoidable }) => !avoidable), ...loops(steps, ({ assigns }) => !assigns)];
  return new Map(routes.map((route) => [route[0], route]));
}

export function alwaysCycle(subject: Subject, state: TreeState): LintFinding[] {
  return state.transitions.flatMap((transition) => {
    const route = subject.once(endlessRoutes).get(transition);
    if (!route) return [];
    return warning(subject.id, state, {
      code: "ALWAYS_CYCLE",
      message: `${stateName(state)} is on a cycle of unguarded always transitions. A step that goes round it never ends.`,
      instead: "guard one of them, or make it wait for an event.",
      transition: transition.id,
      cycle: cycleOf(state.id, route),
      place: transitionPlace(subject.chart, transition),
    });
  });
}
