import type { ChartTransition } from "../../machine/chart.ts";
import { assignmentOf } from "../../machine/xstate/builtins.ts";
import { resolve } from "../../machine/xstate/implementations.ts";
import { listOf, textOf } from "../../values/sentence.ts";
import { type ActionSite, actionSites } from "../action-sites.ts";
import type { LintFinding } from "../finding.ts";
import { Flow } from "../flow.ts";
import { readsOf, returnedKeys } from "../function-text.ts";
import { cycleOf } from "../graph.ts";
import { reentryRoute } from "../paths.ts";
import { aboutTaskId, warning } from "../report.ts";
import type { Subject, TreeState } from "../subject.ts";

export const REPEATS = {
  code: "TASK_ID_REPEATS",
  instead: "derive the id from a counter that an assign raises on the way back.",
};

interface ContextWrite {
  /** Null where the text doesn't tell. */
  keys: string[] | null;
  /** It runs with this transition, or else at some time while this state is active. */
  transition: ChartTransition | null;
  state: TreeState;
}

function keysOf({ machine }: Subject, { action, reference }: ActionSite): ContextWrite["keys"] {
  if (action.builtin !== "xstate.assign") return action.builtin === "xstate.enqueueActions" ? null : [];
  const assignment = assignmentOf(resolve(machine, "actions", reference).implementation);
  return typeof assignment === "function" ? returnedKeys(String(assignment)) : Object.keys(assignment ?? {});
}

function contextWrites(subject: Subject): ContextWrite[] {
  return subject.states.flatMap((state) => {
    // Another region can move at any time, so inside a parallel state nothing narrower is known.
    const parallel = state.lineage.findLast(({ type }) => type === "parallel");
    return actionSites(state).map((site) => {
      const moves = !parallel && typeof site.slot !== "string" && site.slot.targets.length > 0;
      const transition = moves ? (site.slot as ChartTransition) : null;
      return { keys: keysOf(subject, site), transition, state: parallel ?? state };
    });
  });
}

function canChange(subject: Subject, state: TreeState, read: Set<string>): boolean {
  const states = new Set<TreeState>();
  const transitions: ChartTransition[] = [];
  for (const { keys, transition, state } of subject.once(contextWrites)) {
    const mayBeRead = keys === null ? read.size > 0 : keys.some((key) => read.has(key));
    if (!mayBeRead) continue;
    if (transition) transitions.push(transition);
    else states.add(state);
  }
  return subject.once(Flow.of).passesBetweenEntries(state, states, transitions);
}

/** A task id function whose text shows that it gives the same id on every visit. */
export function unchangingTaskId(subject: Subject, state: TreeState): LintFinding[] {
  if (!state.taskId?.derived) return [];
  const { keys, more } = readsOf(String(state.node.meta.smithersTaskId));
  const route = more || canChange(subject, state, keys) ? null : reentryRoute(subject, state);
  if (!route) return [];
  const reads =
    keys.size === 0
      ? "nothing from context"
      : `only ${textOf(listOf([...keys], null))}, which no assign on the cycle sets`;
  const says = `can be re-entered, but its task id reads ${reads}. The second visit would never run a task.`;
  return [warning(subject.id, state, { ...REPEATS, ...aboutTaskId(state, says), cycle: cycleOf(state.id, route) })];
}
