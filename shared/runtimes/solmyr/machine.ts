import { type AnyStateMachine, and, assign, createMachine } from "xstate";
import { bookkeeping } from "../../machine/bookkeeping.ts";
import { ORIGIN } from "../../machine/locate/origin.ts";
import type { Container } from "../../values/entries.ts";
import { addToGroup } from "../../values/groups.ts";
import { originOf } from "./origin.ts";
import { nodeIdOf, type SolmyrEvent } from "./rows.ts";
import type { StateMeta, ToolCalls } from "./waiting.ts";
import type { SolmyrWorkflow, State, Transition } from "./workflow.ts";

interface ToolArgs {
  context: { $solmyr: ToolCalls };
  event: SolmyrEvent;
}

interface ToolParams {
  tool: string;
  state: string;
}

const EVENTLESS = bookkeeping(() => ({ eventless: true }));

/** A guard that has no definition. It passes where the row's `$guards` say so, or at the start the input's. */
function undefinedGuard(name: string): (args: ToolArgs, params?: { eventless: true }) => boolean {
  return ({ context, event }, params) => {
    // XState tries `always` after every event, even a tool row that nobody awaited.
    const isStrayToolRow = event.$nodeId !== undefined && event.$nodeId !== context.$solmyr.last;
    if (params?.eventless && isStrayToolRow) return false;
    const verdicts = event.$guards ?? (event.input as SolmyrEvent | undefined)?.$guards;
    return verdicts?.[name] === true;
  };
}

function isAwaited({ context, event }: ToolArgs, { tool, state }: ToolParams): boolean {
  const { number, answered } = context.$solmyr.visits[state];
  return !answered && event.$nodeId === nodeIdOf(tool, number);
}

function noteCall({ context: { $solmyr } }: ToolArgs, { tool, state }: ToolParams): ToolArgs["context"] {
  const number = (Object.hasOwn($solmyr.counts, tool) ? $solmyr.counts[tool] : 0) + 1;
  const visits = { ...$solmyr.visits, [state]: { number, answered: false } };
  return { $solmyr: { counts: { ...$solmyr.counts, [tool]: number }, visits } };
}

function noteAnswer({ context: { $solmyr }, event }: ToolArgs, { state }: ToolParams): ToolArgs["context"] {
  const visits = { ...$solmyr.visits, [state]: { ...$solmyr.visits[state], answered: true } };
  return { ...event.$merge, $solmyr: { ...$solmyr, visits, last: event.$nodeId } };
}

function taskId({ tool, state }: ToolParams): (context: ToolArgs["context"]) => string {
  return bookkeeping(({ $solmyr }: ToolArgs["context"]) => nodeIdOf(tool, $solmyr.visits[state]?.number ?? 1));
}

/** XState's way to name the state from anywhere. */
function targetOf(workflow: SolmyrWorkflow, { keys }: State): string {
  const escaped = [workflow.id, ...keys].map((key) => key.replace(/[\\.]/g, "\\$&"));
  return `#${escaped.join(".")}`;
}

function branchesOf(workflow: SolmyrWorkflow, state: State, transition: Transition): Container[] {
  const { kind, event, description, target, guard } = transition;
  // A tool state that names itself calls the tool again.
  const reenter = target === state && Boolean(state.tool);
  const base = target ? { description, target: targetOf(workflow, target), reenter } : { description };
  if (kind === "always") {
    // With actions and no target, XState would take it again and again.
    const actions = target ? transition.actions : [];
    return [{ ...base, guard: guard && { type: guard, params: EVENTLESS }, actions }];
  }
  if (kind === "on") {
    const merges = workflow.events.get(event) === null ? [] : ["$merge"];
    return [{ ...base, guard, actions: [...merges, ...transition.actions] }];
  }
  if (state.tool === undefined) return [base];
  const params = { tool: state.tool, state: state.id };
  const due = { type: "$awaited", params };
  const noted = { type: "$answer", params };
  const taken = { ...base, guard: guard ? and([due, guard] as never) : due, actions: [noted, ...transition.actions] };
  const isLast = state.transitions.findLast((other) => other.event === event) === transition;
  // An answer that the guard refuses is an answer all the same, or a driver would call the tool for ever.
  return guard && isLast ? [taken, { guard: due, actions: [noted] }] : [taken];
}

/** A state at the top level that nothing leads out of. */
function isFinal({ root }: SolmyrWorkflow, state: State): boolean {
  return state.parent === root && state.transitions.length === 0 && root.transitions.length === 0;
}

function configOf(workflow: SolmyrWorkflow, state: State): Container {
  const { tool, transitions, children } = state;
  const byEvent = new Map<string, Container[]>();
  for (const transition of transitions) {
    for (const branch of branchesOf(workflow, state, transition)) addToGroup(byEvent, transition.event, branch);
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
  } else if (isFinal(workflow, state)) {
    config.type = "final";
  }
  return config;
}

/** The durable form: no invoke, and no action but `assign`. */
export function machineOf(workflow: SolmyrWorkflow): AnyStateMachine {
  const transitions = workflow.states.flatMap((state) => state.transitions);
  const guards = transitions.flatMap(({ guard }) =>
    guard ? [[guard, workflow.guards.get(guard) ?? undefinedGuard(guard)]] : [],
  );
  // The user's actions have only names, so they are drawn and change nothing.
  const namedActions = transitions.flatMap(({ actions }) => actions.map((name) => [name, assign({})]));
  const calls: ToolCalls | undefined = workflow.states.some(({ tool }) => tool)
    ? { counts: {}, visits: {} }
    : undefined;
  const config = {
    ...configOf(workflow, workflow.root),
    id: workflow.id,
    context: { ...workflow.context, ...(calls && { $solmyr: calls }) },
    [ORIGIN]: originOf(workflow),
  };
  return createMachine(config as never, {
    guards: { ...Object.fromEntries(guards), $awaited: bookkeeping(isAwaited) },
    actions: {
      ...Object.fromEntries(namedActions),
      $merge: bookkeeping(assign(({ event }) => event.$merge ?? {})),
      $call: bookkeeping(assign(noteCall as never)),
      $answer: bookkeeping(assign(noteAnswer as never)),
    },
  });
}
