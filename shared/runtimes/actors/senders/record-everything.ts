import type { AnyStateMachine } from "xstate";
import { listenForClasses } from "../../../machine/xstate/announce-classes.ts";
import { replacedNames } from "../../../machine/xstate/implementations.ts";
import { watchNewMachines } from "../../../machine/xstate/new-machines.ts";
import { createRecorder, type Recorder, type RecorderHost } from "../recorder/recorder.ts";

/** `location` is a path or a URL. */
export interface StackPlace {
  location: string;
  line: number;
  column: number;
}

export interface ProgramHost extends Pick<RecorderHost, "send" | "label" | "warn"> {
  /** The project's file for a place in a stack trace. Undefined for a package's, or one outside the project. */
  fileOf(place: StackPlace): string | undefined;
}

interface FirstBuild {
  machine: AnyStateMachine;
  trace: Error;
}

/** Enough to get past XState's own frames and a few wrappers. */
const FRAMES = 16;
/** The location in a frame of V8, Firefox or Safari. */
const FRAME = /^(?:\s+at (?:async )?(?:.*? \()?|[^@/\n]*@)(.+?):(\d+):(\d+)\)?$/gm;

function traceHere(): Error {
  const limit = Reflect.get(Error, "stackTraceLimit");
  Reflect.set(Error, "stackTraceLimit", FRAMES);
  const trace = new Error();
  Reflect.set(Error, "stackTraceLimit", limit);
  return trace;
}

/** Records the actors of every XState that announces its classes from now on, and notes where machines are defined. */
export function recordEverything(host: ProgramHost): Recorder {
  /** By config, which `provide()` passes on to the machine that it makes. */
  const firstBuilds = new WeakMap<object, FirstBuild>();

  const recorder = createRecorder({
    ...host,
    sourceOf({ config }) {
      for (const [, location, line, column] of String(firstBuilds.get(config)?.trace.stack).matchAll(FRAME)) {
        const file = host.fileOf({ location, line: Number(line), column: Number(column) });
        if (file !== undefined) return { file };
      }
      return undefined;
    },
    providedOf(machine) {
      const original = firstBuilds.get(machine.config)?.machine ?? machine;
      const guards = replacedNames(machine, original, "guards");
      const actions = replacedNames(machine, original, "actions");
      return guards.length + actions.length > 0 ? { guards, actions } : undefined;
    },
  });

  function noteBuild(machine: AnyStateMachine): void {
    if (!firstBuilds.has(machine.config)) firstBuilds.set(machine.config, { machine, trace: traceHere() });
  }

  listenForClasses({ actor: recorder.recordAll, stateNode: (StateNode) => watchNewMachines(StateNode, noteBuild) });
  return recorder;
}
