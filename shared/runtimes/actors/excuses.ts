import { rehearse } from "../../analysis/rehearse.ts";
import type { ChartAction } from "../../machine/chart.ts";
import { chartOf } from "../../machine/chart-of.ts";
import type { MachineEvent } from "../../machine/event.ts";
import type { Cursor } from "../../machine/xstate/configuration.ts";
import type { Call } from "../../machine/xstate/instrumented-machine.ts";
import type { Difference } from "../../values/differences.ts";
import { formatPath } from "../../values/entries.ts";
import { ActorLink } from "../../values/kept.ts";
import { code, type Sentence, say } from "../../values/sentence.ts";
import type { ActorReplay, Trial } from "./actor-replay.ts";
import { holdsStandIn, watchStandIns } from "./stand-ins.ts";

/** Why today's code can't be expected to give the recorded state. */
export interface Excuse {
  /** To follow a count of rows. */
  brief: string;
  /** To follow "It". */
  text: Sentence;
}

/** What XState gives an assigner for reaching other actors. A replay has only stand-ins for those. */
const REACHES_ACTORS = /\b(system|_parent|sessionId|self\.id|children)\b|\bspawn\b[\s\S]*\.id\b/;
const READ_ACTOR = "read another actor";
const READ_UNKEPT = "read a value that wasn't kept";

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
    const brief = /Date|performance/.test(impurity) ? "read the clock" : "read random numbers";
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
  const [atImport] = before ? [] : replay.importGuesses;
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
  const reachesActors = functions.some((each) => typeof each === "function" && REACHES_ACTORS.test(String(each)));
  return reachesActors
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

export function excuseOf(mismatch: Mismatch): Excuse | undefined {
  const { replay, trial, entry, isSameState } = mismatch;
  const missing = missingInputOf(replay, trial);
  if (missing) return missing;
  if (entry.configuration.status === "error" && !trial.error) {
    return {
      brief: "crashed outside the machine's own step",
      text: say`crashed in an action or a child's start, and a replay runs neither`,
    };
  }
  if (entry.isChangedInPlace && isSameState) {
    return {
      brief: "changed context in place",
      text: say`has its context changed in place, by code that a replay doesn't run`,
    };
  }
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
