import { rehearse } from "../../analysis/rehearse.ts";
import type { ChartAction, ChartTransition } from "../../machine/chart.ts";
import { chartOf } from "../../machine/chart-of.ts";
import type { MachineEvent } from "../../machine/event.ts";
import type { Cursor } from "../../machine/xstate/configuration.ts";
import type { Call } from "../../machine/xstate/instrumented-machine.ts";
import { browserGlobalsIn } from "../../values/browser-globals.ts";
import type { Difference } from "../../values/differences.ts";
import { formatPath } from "../../values/entries.ts";
import { deepEqual } from "../../values/equal.ts";
import { ActorLink } from "../../values/kept.ts";
import { code, type Sentence, say } from "../../values/sentence.ts";
import type { ActorReplay, Trial } from "./actor-replay.ts";
import { identityEffectOf } from "./identity.ts";
import { holdsStandIn, watchStandIns } from "./stand-ins.ts";

/** Why today's code can't be expected to give the recorded state. */
export interface Excuse {
  /** To follow a count of rows. */
  brief: string;
  /** To follow "It". */
  text: Sentence;
}

/** What XState gives an assigner for reaching other actors. A replay has only stand-ins for those. */
const REACHES_ACTORS =
  /\b(system|_parent)\b|\bself\b[\s\S]*\b(sessionId|id|children)\b|\bspawn\b[\s\S]*\.(id|sessionId)\b/;
/** Quoted text, and paths into context or the event, where those words are the app's own. */
const OWN_WORDS = /"[^"\n]*"|'[^'\n]*'|\b(context|event|input)\d*(\??\.\w+)+/g;
export const READ_CLOCK = "read the clock";
export const READ_RANDOM = "read random numbers";
const READ_ACTOR = "read another actor";
const READ_UNKEPT = "read a value that wasn't kept";

export const COMPARED_IDENTITY: Excuse = {
  brief: "compared objects by identity",
  text: say`asks whether two equal objects are the same one, which a recording doesn't keep`,
};
export const CHANGED_IN_PLACE: Excuse = {
  brief: "changed context in place",
  text: say`has its context changed in place, by code that a replay doesn't run`,
};
export const CRASHED_OUTSIDE: Excuse = {
  brief: "crashed outside the machine's own step",
  text: say`crashed in an action or a child's start, and a replay runs neither`,
};

function reachesActors(callback: unknown): boolean {
  return typeof callback === "function" && REACHES_ACTORS.test(String(callback).replace(OWN_WORDS, ""));
}

/** Takes the step again, to see which functions it calls and what they ask of stand-ins. */
function watchStep({ before, event }: Trial): { calls: Call[]; missed: Excuse | undefined } {
  const calls: Call[] = [];
  let missed: Excuse | undefined;
  let isInCall = false;
  if (!before) return { calls, missed };
  const watch = (value: unknown, name: string): unknown =>
    watchStandIns(value, name, (path, standIn) => {
      if (!isInCall) return;
      const isActor = standIn instanceof ActorLink;
      const what = isActor ? "which is another actor" : "which a recording can't keep";
      missed ??= { brief: isActor ? READ_ACTOR : READ_UNKEPT, text: say`uses ${code(formatPath(path))}, ${what}` };
    });
  const from = { ...before.from, context: watch(before.from.context, "context") as Cursor["context"] };
  rehearse({ ...before, from }, [watch(event, "event") as MachineEvent], (call, context, seen) => {
    calls.push(call);
    isInCall = true;
    try {
      return call.run(context, seen);
    } finally {
      isInCall = false;
    }
  });
  return { calls, missed };
}

/** What the trial read that a replay doesn't have, if anything. */
export function missingInputOf(replay: ActorReplay, trial: Trial): Excuse | undefined {
  const { actor, machine } = replay;
  const { impurity, before, event, error } = trial;
  if (impurity) {
    const brief = /Date|performance/.test(impurity) ? READ_CLOCK : READ_RANDOM;
    return { brief, text: say`reads ${code(impurity)}` };
  }
  if (!before && holdsStandIn(event.input)) {
    return { brief: READ_UNKEPT, text: say`starts from an input that a recording can't keep whole` };
  }
  const { making } = replay;
  // Even without arguments, a function may start each machine from what the program has done so far.
  if (making && (making.unknowns.length > 0 || !before)) {
    const from = making.unknowns.length > 0 ? code(making.unknowns[0]) : "what the program holds by then";
    return {
      brief: "used a function's values",
      text: say`is made in a function from ${from}, which a replay can't know`,
    };
  }
  const [atImport] = before && !making ? [] : replay.importGuesses;
  if (atImport)
    return { brief: "read its surroundings", text: say`may depend on ${code(atImport)}, which a replay can't know` };
  const { calls, missed } = watchStep(trial);
  if (missed) return missed;
  if (error?.call) calls.push(error.call);
  const { guards = [], actions = [] } = actor.machineNote?.provided ?? {};
  const isUnwritten = ({ role, functions }: Call): boolean => role === "guard" && functions[0] === undefined;
  const provided = calls.find((call) => isUnwritten(call) || [...guards, ...actions].includes(call.name ?? ""));
  if (provided) return usedProvided(provided.name ?? "");
  const functions = before ? calls.flatMap((call) => call.functions) : [machine.config.context];
  const [inBrowser] = functions.flatMap((each) => (typeof each === "function" ? browserGlobalsIn(String(each)) : []));
  if (inBrowser)
    return { brief: "read its surroundings", text: say`reads ${code(inBrowser)}, which a replay can't know` };
  return functions.some(reachesActors)
    ? { brief: READ_ACTOR, text: say`reads another actor, which doesn't run in a replay` }
    : undefined;
}

function usedProvided(name: string): Excuse {
  return { brief: "used provided code", text: say`uses ${code(name)}, which the app gave with ${code("provide()")}` };
}

export interface Mismatch {
  replay: ActorReplay;
  trial: Trial;
  entry: ActorReplay["actor"]["entries"][number];
  differences: Difference[];
  isSameState: boolean;
}

/** The actions that the recorded step came to, as the recorded chart has them. */
function actionsOf({ replay, entry }: Mismatch): ChartAction[] {
  const { states = [], transitions = [] } = replay.actor.chart.chart ?? {};
  const { taken = [], entered = [] } = entry.step ?? {};
  const ofTransitions = transitions.filter(({ id }) => taken.includes(id)).flatMap(({ actions }) => actions);
  const ofStates = states.flatMap((state) => [...(entered.includes(state.id) ? state.entry : []), ...state.exit]);
  return [...ofTransitions, ...ofStates];
}

/** The chart itself no longer leads where the actor went, whatever the step read. */
function isChartEdited({ replay, trial, entry }: Mismatch): boolean {
  const { before, after, step } = trial;
  const { status, value } = entry.configuration;
  const mayVary = before ? replay.making?.unknowns.length : replay.making || replay.importGuesses.length > 0;
  if (mayVary || !after || status === "error" || deepEqual(after.configuration.value, value)) return false;
  const taken = entry.step?.taken ?? [];
  if (deepEqual(step?.taken, taken)) return true;
  const wayOf = ({ source, event, targets }: ChartTransition): string => JSON.stringify([source, event, targets]);
  const todays = new Set(chartOf(replay.machine).transitions.map(wayOf));
  const recorded = replay.actor.chart.chart?.transitions ?? [];
  return recorded.some((transition) => taken.includes(transition.id) && !todays.has(wayOf(transition)));
}

/** Whether the action may do more than change the machine's own context. */
export function isOutside({ builtin, code }: ChartAction): boolean {
  return builtin !== "xstate.assign" || code.some((text) => /\bspawn\b/.test(text));
}

/** Whether today's step does anything that a replay leaves out: an action other than `assign`, a timer or a child's start. */
export function hasEffectsOutside({ machine }: ActorReplay, { before, step }: Trial): boolean {
  if (!before || !step) return true;
  const { states, transitions } = chartOf(machine);
  const entered = states.filter(({ id }) => step.entered.includes(id));
  const wasActive = (id: string): boolean => before.from.configuration.active.includes(id);
  const isKept = (id: string): boolean => step.to.status === "active" && step.to.active.includes(id);
  const left = states.filter(({ id }) => step.entered.includes(id) || (wasActive(id) && !isKept(id)));
  const actions = [
    ...transitions.filter(({ id }) => step.taken.includes(id)).flatMap((transition) => transition.actions),
    ...entered.flatMap((state) => [...state.entry, ...state.initialActions]),
    ...left.flatMap((state) => state.exit),
  ];
  return (
    actions.some(isOutside) ||
    entered.some(({ invokes }) => invokes.length > 0) ||
    transitions.some(({ kind, source }) => kind === "after" && step.entered.includes(source))
  );
}

/** The differences that remain, whether or not equal objects were the same one. Undefined where nothing hangs on that. */
export function apartFromIdentity({ trial, differences, isSameState }: Mismatch): Difference[] | undefined {
  const { before, event } = trial;
  const effect = before && identityEffectOf({ before, event });
  if (effect?.takesOtherWay) return [];
  return effect && isSameState ? differences.filter(({ path }) => !effect.fields.includes(String(path[0]))) : undefined;
}

export function excuseOf(mismatch: Mismatch): Excuse | undefined {
  const { replay, trial, entry, isSameState } = mismatch;
  if (isChartEdited(mismatch)) return undefined;
  const missing = missingInputOf(replay, trial);
  if (missing) return missing;
  if (entry.configuration.status === "error" && !trial.error && hasEffectsOutside(replay, trial))
    return CRASHED_OUTSIDE;
  if (entry.isChangedInPlace && isSameState) return CHANGED_IN_PLACE;
  if (apartFromIdentity(mismatch)?.length === 0) return COMPARED_IDENTITY;
  const { states, transitions } = chartOf(replay.machine);
  const todays = [
    ...transitions.flatMap(({ actions }) => actions),
    ...states.flatMap((state) => [...state.entry, ...state.exit]),
  ];
  const providedNames = replay.actor.machineNote?.provided?.actions ?? [];
  const isProvided = ({ label, builtin }: ChartAction): boolean =>
    builtin !== null &&
    (providedNames.includes(label) || todays.some((each) => each.label === label && !each.implemented));
  const provided = actionsOf(mismatch).find(isProvided);
  return provided && usedProvided(provided.label);
}
