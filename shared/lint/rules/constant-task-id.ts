import type { ChartTransition } from "../../machine/chart.ts";
import type { LintFinding } from "../finding.ts";
import { Flow } from "../flow.ts";
import { cycleOf, Graph } from "../graph.ts";
import { reentryRoute } from "../paths.ts";
import { aboutTaskId, error } from "../report.ts";
import type { Subject, TreeState } from "../subject.ts";

/**
 * Smithers' idea of re-entry: the state or an ancestor is on a cycle of own transitions and `initial` links. That
 * misses handlers further up, parallel states and history, and counts transitions that enter nothing or never fire.
 */
function smithersRoutes(subject: Subject): (state: TreeState) => ChartTransition[] | null {
  const graph = new Graph();
  const vertices = new Map(subject.states.map(({ id }) => [id, graph.add()]));
  const at = (id: string): number => vertices.get(id) as number;
  for (const state of subject.states) if (state.type === "compound") graph.link(at(state.id), at(state.initial[0]));
  for (const transition of subject.chart.transitions) {
    const taking = graph.add([transition]);
    graph.link(at(transition.source), taking);
    for (const target of transition.targets) graph.link(taking, at(target));
  }
  const routes = new Map<string, ChartTransition[] | null>();
  return ({ lineage }) => {
    for (const { id } of lineage) {
      if (!routes.has(id)) routes.set(id, graph.route([at(id)], [at(id)]));
      const route = routes.get(id);
      if (route) return route;
    }
    return null;
  };
}

function finding(subject: Subject, state: TreeState, route: ChartTransition[], says: string): LintFinding {
  return error(subject.id, state, {
    code: "XSTATE_REENTRY_TASK_ID_UNSUPPORTED",
    ...aboutTaskId(state, says),
    instead: "derive the id from a counter in context.",
    cycle: cycleOf(state.id, route),
  });
}

function deadlock(subject: Subject, state: TreeState, route: ChartTransition[]): LintFinding {
  const says =
    `can be re-entered by ${route.at(-1)?.label}, but its task id is the constant "${state.taskId?.text}". ` +
    "The second visit would never run a task.";
  return finding(subject, state, route, says);
}

/** Never explores, so it is cheap. */
export function refusedTaskId(subject: Subject, state: TreeState): LintFinding[] {
  const counted = state.taskId?.derived === false && subject.once(smithersRoutes)(state);
  if (!counted) return [];
  const route = subject.once(Flow.of).routeBack(state);
  if (route) return [{ ...deadlock(subject, state, route), refused: true }];
  const says =
    `has the constant task id "${state.taskId?.text}". It is never entered twice, ` +
    `but Smithers counts ${counted.at(-1)?.label} as a way back to it.`;
  return [{ ...finding(subject, state, counted, says), refused: true }];
}

/** A constant task id on a state that is entered twice, or that Smithers takes to be. */
export function constantTaskId(subject: Subject, state: TreeState): LintFinding[] {
  const refused = refusedTaskId(subject, state);
  const route = refused.length === 0 && state.taskId?.derived === false && reentryRoute(subject, state);
  return route ? [deadlock(subject, state, route)] : refused;
}
