import type { AnyActor, InspectionEvent } from "xstate";
import { createRecorder, type Recorder, type RunTarget } from "../../shared/runtimes/actors/recorder/recorder.ts";
import { FoldbackError } from "../../shared/values/error.ts";
import { type DurableRun, storeOf } from "./durable-run.ts";
import { runTargetFor } from "./run-target.ts";

/** For each system, the `inspect` function that was first given to its root. */
const claims = new WeakMap<object, { targetFor(root: AnyActor): RunTarget }>();

/** One serves the whole process, so that there is one listener for its exit. */
let recorder: Recorder | undefined;

function startRecorder(): Recorder {
  const started = createRecorder({
    runFor: (root) => claims.get(root.system)?.targetFor(root) as RunTarget,
    send() {},
    warn: (text) => process.emitWarning(text, "FoldbackWarning"),
  });
  process.on("exit", started.end);
  return started;
}

/**
 * The value for `createActor`'s `inspect` option that records the actor and its descendants in `run`. An actor that
 * can neither begin that run nor continue it gets a run of its own. Should a row fail to be saved, the actor carries
 * on, a process warning says why, and recording ends there, since rows after a hole would be wrong.
 */
export function recordActor(run: DurableRun): (inspection: InspectionEvent) => void {
  const own = storeOf.get(run);
  if (!own) throw new FoldbackError("RUN_INVALID", "recordActor needs a run from store.createRun() or store.getRun().");
  recorder ??= startRecorder();
  const { inspect } = recorder;
  const claim = { targetFor: (root: AnyActor) => runTargetFor(own, run.id, root) };
  return (inspection) => {
    const { system } = inspection.actorRef as AnyActor;
    if (!system) return;
    // An event that is sent to another system is reported in the sender's.
    if (!claims.has(system) && inspection.type === "@xstate.event") return;
    if (!claims.has(system)) claims.set(system, claim);
    if (claims.get(system) === claim) inspect(inspection);
  };
}
