import { type AnyStateMachine, and, assign, createMachine } from "xstate";
import { bookkeeping } from "../../machine/bookkeeping.ts";
import { ORIGIN } from "../../machine/locate/origin.ts";
import type { Container } from "../../values/entries.ts";
import { originOf } from "./places.ts";
import { nodeIdOf, type SolmyrEvent } from "./rows.ts";
import type { Calls, StateMeta } from "./waiting.ts";
import type { SolmyrWorkflow, State, Transition } from "./workflow.ts";

interface Args {
  context: { $solmyr: Calls };
  event: SolmyrEvent;
}

interface Call {
  tool: string;
  state: string;
}

/** Without a choice the guard says no. Before the first row, the choice comes from the run's input. */
function chosen(name: string): (args: Args, params?: { eventless: true }) => boolean {
  return ({ context, event }, params) => {
    // XState tries `always` after every event, even a tool row that nobody awaited.
    if (params?.eventless && event.$nodeId !== undefined && event.$nodeId !== context.$solmyr.last) return false;
    return (event.$guards ?? (event.input as SolmyrEvent | undefined)?.$guards)?.[name] === true;
  };
}

function awaited({ context, event }: Args, { tool, state }: Call): boolean {
  const { number, answered } = context.$solmyr.visits[state];
  return !answered && event.$nodeId === nodeIdOf(tool, number);
}

function call({ context: { $solmyr } }: Args, { tool, state }: Call): Args["context"] {
  const number = (Object.hasOwn($solmyr.counts, tool) ? $solmyr.counts[tool] : 0) + 1;
  const visits = { ...$solmyr.visits, [state]: { number, answered: false } };
  return { $solmyr: { counts: { ...$solmyr.counts, [tool]: number }, visits } };
}

function answer({ context: { $solmyr }, event }: Args, { state }: Call): Args["context"] {
  const visits = { ...$solmyr.visits, [state]: { ...$solmyr.visits[state], answered: true } };
  return { ...event.$merge, $solmyr: { ...$solmyr, visits, last: event.$nodeId } };
}

function taskId({ tool, state }: Call): (context: Args["context"]) => string {
  return bookkeeping(({ $solmyr }: Args["context"]) => nodeIdOf(tool, $solmyr.visits[state]?.number ?? 1));
}

function branchesOf(workflow: SolmyrWorkflow, state: State, transition: Transition): Container[] {
  const { kind, event, description, target, guard } = transition;
  const ids = target && [workflow.id, ...target.keys].map((key) => key.replace(/[\\.]/g, "\\$&"));
  // A tool state that names itself calls the tool again.
  const way = { description, ...(ids && { target: `#${ids.join(".")}`, reenter: target === state && !!state.tool }) };
  if (kind === "always") {
    // One that stays where it is and acts would never come to rest.
    const actions = target ? transition.actions : [];
    return [{ ...way, guard: guard && { type: guard, params: { eventless: true } }, actions }];
  }
  if (kind === "on") {
    const merges = workflow.events.get(event) === null ? [] : ["$merge"];
    return [{ ...way, guard, actions: [...merges, ...transition.actions] }];
  }
  if (state.tool === undefined) return [way];
  const params = { tool: state.tool, state: state.id };
  const [due, noted] = [
    { type: "$awaited", params },
    { type: "$answer", params },
  ];
  const taken = { ...way, guard: guard ? and([due, guard] as never) : due, actions: [noted, ...transition.actions] };
  const last = state.transitions.findLast((other) => other.event === event) === transition;
  // An answer that the guard refuses is an answer all the same, or a driver would call the tool for ever.
  return guard && last ? [taken, { guard: due, actions: [noted] }] : [taken];
}

function configOf(workflow: SolmyrWorkflow, state: State): Container {
  const { tool, transitions, children } = state;
  const byEvent = new Map<string, Container[]>();
  for (const transition of transitions) {
    byEvent.set(transition.event, [
      ...(byEvent.get(transition.event) ?? []),
      ...branchesOf(workflow, state, transition),
    ]);
  }
  const { "": always, ...on } = Object.fromEntries(byEvent);
  const choices = transitions
    .filter(({ kind }) => kind === "on")
    .map(({ event, description = null }) => ({
      event,
      description,
      parameters: workflow.events.get(event)?.json ?? null,
    }));
  const meta: StateMeta = { ai: state.ai, choices };
  const config: Container = { description: state.description, meta, on, always };
  if (tool !== undefined) {
    const params = { tool, state: state.id };
    Object.assign(meta, { tool, smithersTaskId: taskId(params) });
    config.entry = { type: "$call", params };
  }
  if (state.initial) {
    config.initial = state.initial.keys.at(-1);
    config.states = Object.fromEntries([...children].map(([key, child]) => [key, configOf(workflow, child)]));
  } else if (state.parent === workflow.root && transitions.length + workflow.root.transitions.length === 0) {
    config.type = "final";
  }
  return config;
}

/** The durable form: no invoke, and no action but `assign`. */
export function machineOf(workflow: SolmyrWorkflow): AnyStateMachine {
  const transitions = workflow.states.flatMap((state) => state.transitions);
  const guards = transitions.flatMap(({ guard }) =>
    guard ? [[guard, workflow.guards.get(guard) ?? chosen(guard)]] : [],
  );
  const shown = transitions.flatMap(({ actions }) => actions.map((name) => [name, assign({})]));
  const calls: Calls | undefined = workflow.states.some(({ tool }) => tool) ? { counts: {}, visits: {} } : undefined;
  const config = {
    ...configOf(workflow, workflow.root),
    id: workflow.id,
    context: { ...workflow.context, ...(calls && { $solmyr: calls }) },
    [ORIGIN]: originOf(workflow),
  };
  return createMachine(config as never, {
    guards: { ...Object.fromEntries(guards), $awaited: bookkeeping(awaited) },
    actions: {
      ...Object.fromEntries(shown),
      $merge: bookkeeping(assign(({ event }) => event.$merge ?? {})),
      $call: bookkeeping(assign(call as never)),
      $answer: bookkeeping(assign(answer as never)),
    },
  });
}
