import type { AnyMachineSnapshot } from "xstate";
import { allYes, withAnswers } from "../../machine/guard-answers.ts";
import type { NextRow } from "../../replay/next-row.ts";
import type { Container } from "../../values/entries.ts";
import { sampleOf } from "../../values/sample.ts";
import { DECIDE, needsDecision, schemaOf } from "./rows.ts";
import { activeStates, awaitedTools, choices } from "./waiting.ts";
import { lineageOf, type SolmyrWorkflow, type State, type Transition } from "./workflow.ts";

/** The state, and those that are entered with it. */
function withInitials(state: State | null | undefined): State[] {
  return state ? [state, ...withInitials(state.initial)] : [];
}

/** The undefined guards of these transitions, and of the `always` transitions that may follow them. */
function undefinedGuards({ guards }: SolmyrWorkflow, first: Transition[], active: State[]): string[] {
  const transitions = new Set(first);
  const states = new Set(active);
  const eventless = (state: State): Transition[] => state.transitions.filter(({ kind }) => kind === "always");
  for (const transition of active.flatMap(eventless)) transitions.add(transition);
  // The set grows as it is walked.
  for (const { target } of transitions) {
    const entered = [...lineageOf(target ?? null), ...withInitials(target?.initial)];
    for (const state of entered.filter((state) => !states.has(state))) {
      states.add(state);
      for (const transition of eventless(state)) transitions.add(transition);
    }
  }
  return [...transitions].flatMap(({ guard }) => (guard && !guards.has(guard) ? [guard] : []));
}

export function firstGuardsOf(workflow: SolmyrWorkflow): string[] {
  return undefinedGuards(workflow, [], withInitials(workflow.root));
}

function passingVerdicts(workflow: SolmyrWorkflow, first: Transition[], active: State[]): Container {
  return withAnswers({}, allYes(undefinedGuards(workflow, first, active))) as Container;
}

/** A tool's result has no schema. The fields that the guards read, as they are now, are the ones worth editing. */
function sampleResult({ guards }: SolmyrWorkflow, { $solmyr: _calls, ...context }: Container): Container {
  const words = new Set([...guards.values()].flatMap((guard) => String(guard).match(/[\p{L}\p{N}_$]+/gu) ?? []));
  return Object.fromEntries(Object.entries(context).filter(([key]) => words.has(key)));
}

export function nextRowsOf(workflow: SolmyrWorkflow, snapshot: AnyMachineSnapshot): NextRow[] {
  const active = activeStates(snapshot).flatMap(([id]) => workflow.states.find((state) => state.id === id) ?? []);
  const transitions = active.flatMap((state) => state.transitions);
  const signal = (signalName: string, label: string, description: string | null, payload: Container): NextRow => ({
    label,
    description,
    kind: "event",
    row: { kind: "signal", signalName, correlationId: null, payload },
  });

  const answers = awaitedTools(snapshot).flatMap(({ tool, state, table, nodeId }) =>
    (["onDone", "onError"] as const).map((kind): NextRow => {
      const branches =
        active.find(({ id }) => id === state)?.transitions.filter((transition) => transition.kind === kind) ?? [];
      const done = kind === "onDone";
      const outcome = done ? { result: sampleResult(workflow, snapshot.context) } : { error: `${tool} failed` };
      const payload = { ...outcome, ...passingVerdicts(workflow, branches, active) };
      return {
        label: `${tool} ${done ? "done" : "error"}`,
        description: branches[0]?.description ?? null,
        kind: done ? "resolve" : "reject",
        row: { kind: "output", table, nodeId, iteration: 0, payload },
      };
    }),
  );
  const events = choices(snapshot).map(({ event, description }) => {
    const branches = transitions.filter((transition) => transition.event === event);
    const sample = sampleOf(schemaOf(workflow, event)).value as Container;
    return signal(event, event, description, { ...sample, ...passingVerdicts(workflow, branches, active) });
  });
  if (!needsDecision(workflow, transitions)) return [...answers, ...events];
  const verdicts = passingVerdicts(workflow, [], active);
  return [...answers, ...events, signal(DECIDE, "decide", "Answer the guards that have no definition.", verdicts)];
}
