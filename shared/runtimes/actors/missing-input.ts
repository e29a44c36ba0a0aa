import { rehearse } from "../../analysis/rehearse.ts";
import type { MachineEvent } from "../../machine/event.ts";
import type { Cursor } from "../../machine/xstate/configuration.ts";
import type { Call } from "../../machine/xstate/instrumented-machine.ts";
import { browserGlobalsIn } from "../../values/browser-globals.ts";
import { formatPath } from "../../values/entries.ts";
import { ActorLink } from "../../values/kept.ts";
import { code, say } from "../../values/sentence.ts";
import type { ActorReplay, Trial } from "./actor-replay.ts";
import { type Excuse, READ_CLOCK, READ_RANDOM, usedProvided } from "./excuses.ts";
import { holdsStub, watchStubs } from "./stubs.ts";

/** What XState gives an assigner for reaching other actors. A replay has none of those. */
const REACHES_ACTORS =
  /\b(system|_parent)\b|\bself\b[\s\S]*\b(sessionId|id|children)\b|\bspawn\b[\s\S]*\.(id|sessionId)\b/;
/** Quoted text, and paths into context or the event, where those words are the app's own. */
const OWN_WORDS = /"[^"\n]*"|'[^'\n]*'|\b(context|event|input)\d*(\??\.\w+)+/g;
const READ_ACTOR = "read another actor";
const READ_UNKEPT = "read a value that wasn't kept";
const READ_SURROUNDINGS = "read its surroundings";

function reachesActors(callback: unknown): boolean {
  return typeof callback === "function" && REACHES_ACTORS.test(String(callback).replace(OWN_WORDS, ""));
}

/** Takes the step again, to see which functions it calls and what they ask of stubs. */
function watchStep({ before, event }: Trial): { calls: Call[]; missed: Excuse | undefined } {
  const calls: Call[] = [];
  let missed: Excuse | undefined;
  let isInCall = false;
  if (!before) return { calls, missed };
  const watch = (value: unknown, name: string): unknown =>
    watchStubs(value, name, (path, stub) => {
      if (!isInCall) return;
      const isActor = stub instanceof ActorLink;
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
  const { impurity, before, event } = trial;
  if (impurity) {
    const brief = /Date|performance/.test(impurity) ? READ_CLOCK : READ_RANDOM;
    return { brief, text: say`reads ${code(impurity)}` };
  }
  if (!before && holdsStub(event.input)) {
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
    return { brief: READ_SURROUNDINGS, text: say`may depend on ${code(atImport)}, which a replay can't know` };
  return missingInCalls(replay, trial);
}

/** What the functions that the trial called needed, and a replay doesn't have. */
function missingInCalls({ actor, machine }: ActorReplay, trial: Trial): Excuse | undefined {
  const { before, error } = trial;
  const { calls, missed } = watchStep(trial);
  if (missed) return missed;
  if (error?.call) calls.push(error.call);
  const { guards = [], actions = [] } = actor.machineNote?.provided ?? {};
  const isUnwritten = ({ role, functions }: Call): boolean => role === "guard" && functions[0] === undefined;
  const provided = calls.find((call) => isUnwritten(call) || [...guards, ...actions].includes(call.name ?? ""));
  if (provided) return usedProvided(provided.name ?? "");
  const functions = before ? calls.flatMap((call) => call.functions) : [machine.config.context];
  const [inBrowser] = functions.flatMap((each) => (typeof each === "function" ? browserGlobalsIn(String(each)) : []));
  if (inBrowser) return { brief: READ_SURROUNDINGS, text: say`reads ${code(inBrowser)}, which a replay can't know` };
  return functions.some(reachesActors)
    ? { brief: READ_ACTOR, text: say`reads another actor, which doesn't run in a replay` }
    : undefined;
}
