import type { AnyActor, InspectionEvent } from "xstate";
import type { RecordingMessage } from "../../../machine/recording.ts";
import { hookInspection, hookRoots, isHookable, parentOf } from "../../../machine/xstate/actor-hooks.ts";
import { messageOf } from "../../../values/error.ts";
import { type MachineFacts, machineNotes } from "./machine-note.ts";
import { RecordedRun } from "./recorded-run.ts";
import { type EarlierRecording, newRunId, RunWriter } from "./run-writer.ts";
import { type SystemOwner, WatchedSystem } from "./watched-system.ts";

/** The run that a root goes into, and where its messages go if not to the host. */
export interface RunTarget {
  id: string;
  earlier?: EarlierRecording;
  send?(message: RecordingMessage): void;
}

/** Where a recorder's runs go, and what is known there of the program. */
export interface RecorderHost extends MachineFacts {
  /** Gets each run's messages in order. It must not change them. If it throws, that run is recorded no further. */
  send(message: RecordingMessage): void;
  /** Of the run that is starting, such as the name of the test. */
  label?(): string | null | undefined;
  /** By default, each starting root gets a new run. */
  runFor?(root: AnyActor): RunTarget;
  /** By default `console.warn`. */
  warn?(text: string): void;
}

export interface Recorder {
  /** For `createActor`'s `inspect` option, of any number of roots. Each root that starts is a run. */
  inspect(inspection: InspectionEvent): void;
  /** Records every system made with this `Actor` class, but none that a recorder already has. Gives its undoing. */
  recordAll(Actor: { prototype: object }): () => void;
  /** Sends what is under way, and marks each run whose root is active as `ended`. */
  end(): void;
}

/** On a system. Other copies of this module see it too. */
const RECORDED = Symbol.for("foldback.recorded");

const UNSUPPORTED =
  "Foldback records XState 5.19 and later 5.x. This looks like XState 6, so its actors aren't recorded.";
const TOO_LATE = "Foldback can't record an actor that was made earlier. Pass the inspect option to createActor.";

export function createRecorder(host: RecorderHost): Recorder {
  const systems = new WeakMap<object, WatchedSystem>();
  const machineNote = machineNotes(host);
  /** The app may drop an active root without stopping it, and then it must not be kept alive from here. */
  const unfinished = new Map<RunWriter, WeakRef<RecordedRun>>();
  const said = new Set<string>();

  function warn(text: string): void {
    if (said.has(text)) return;
    said.add(text);
    if (host.warn) host.warn(text);
    else console.warn(text);
  }

  function newOwner(): SystemOwner {
    let id: string | undefined;
    let writer: RunWriter;
    let weakRun: WeakRef<RecordedRun>;
    return {
      open(root, addresses, addressOf) {
        const target: RunTarget = host.runFor?.(root.ref) ?? { id: newRunId() };
        const { earlier, send = (message) => host.send(message) } = target;
        id = target.id;
        if (earlier) addresses.continueFrom(root.ref, earlier.root, earlier.addresses);
        writer = new RunWriter(id, host.label?.() ?? null, send, earlier);
        const run = new RecordedRun(root, { writer, addresses, addressOf, machineNote, isContinued: Boolean(earlier) });
        weakRun = new WeakRef(run);
        return run;
      },
      turned(run) {
        if (run.turn || run.status === "running") unfinished.set(writer, weakRun);
        else unfinished.delete(writer);
      },
      failed(error) {
        unfinished.delete(writer);
        quietly(() => warn(`Stopped recording ${id ? `run ${id}` : "an actor"}. ${messageOf(error)}`));
        quietly(() => writer.abandon());
      },
    };
  }

  function watch(root: AnyActor): WatchedSystem {
    const watched = new WatchedSystem(root, newOwner());
    systems.set(root.system, watched);
    Object.defineProperty(root.system, RECORDED, { value: true });
    return watched;
  }

  function inspect(inspection: InspectionEvent): void {
    const actor = inspection.actorRef as AnyActor;
    // Anything with a `send` can be the target of an event.
    if (!actor?.system) return;
    const watched = systems.get(actor.system);
    if (watched) watched.inspect(inspection);
    else if (!isHookable(actor)) warn(UNSUPPORTED);
    else if (inspection.type === "@xstate.actor" && !parentOf(actor)) watch(actor);
    else if (inspection.type === "@xstate.snapshot") warn(TOO_LATE);
  }

  function recordRoot(root: AnyActor): void {
    if (!isHookable(root)) {
      warn(UNSUPPORTED);
    } else if (!(RECORDED in root.system)) {
      const watched = watch(root);
      hookInspection(root, (inspection) => watched.inspect(inspection));
    }
  }

  return {
    inspect: (inspection) => quietly(() => inspect(inspection)),
    recordAll: (Actor) => hookRoots(Actor, (root) => quietly(() => recordRoot(root))),
    end() {
      for (const [writer, weakRun] of unfinished) {
        const run = weakRun.deref();
        quietly(() => (run ? run.end() : writer.flush("ended")));
      }
      unfinished.clear();
    },
  };
}

/** For work whose failure the app must not notice. */
function quietly(work: () => void): void {
  try {
    work();
  } catch {}
}
