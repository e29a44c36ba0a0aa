import type { AnyActor, AnyEventObject, InspectionEvent } from "xstate";
import type { Run } from "../../shared/runs/run.ts";
import { FoldbackError, messageOf } from "../../shared/values/error.ts";
import { toJson } from "../../shared/values/json.ts";
import type { OwnStore } from "../sources/own/store.ts";
import { type DurableRun, storeOf } from "./durable-run.ts";

/** A value that can't even be looked at, such as one whose getter throws, becomes a note that says so. */
function readable(holder: AnyEventObject, field: string): unknown {
  try {
    toJson(holder[field], true);
    return holder[field];
  } catch (error) {
    return { $unreadable: messageOf(error) };
  }
}

/** Rows only replay to an actor's state if they are all that it has ever been sent. */
function checkRecordable(run: Run, restored: boolean): void {
  const isRecordable = restored ? run.holdsEvents : run.rows === 0;
  if (isRecordable) return;
  throw new FoldbackError(
    "RUN_NOT_RECORDABLE",
    restored
      ? `This actor starts from a snapshot, which run ${run.id} doesn't lead up to. Record it from its first start.`
      : `Run ${run.id} already has rows, and this actor starts afresh. Record it in a new run, or continue this one ` +
          "by passing createActor the snapshot that the run ended with.",
  );
}

/**
 * The value for `createActor`'s `inspect` option that saves each event sent to that actor as a signal of `run`: those
 * from its timers, its children and its invoked actors too. Should a row fail to be saved, the actor carries on, a
 * process warning says why, and recording ends there, since rows after a hole would replay wrongly.
 */
export function recordActor(run: DurableRun): (inspection: InspectionEvent) => void {
  const own = storeOf.get(run) as OwnStore;
  if (!own) throw new FoldbackError("RUN_INVALID", "recordActor needs a run from store.createRun() or store.getRun().");
  let root: AnyActor | undefined;
  let restored = false;
  let ended = false;

  function adopt(actor: AnyActor): void {
    if (root) {
      throw new FoldbackError("RUN_NOT_RECORDABLE", `Run ${run.id} records another actor. Give each its own run.`);
    }
    restored = actor.options.snapshot !== undefined;
    const found = own.find(run.id);
    if (found) checkRecordable(found, restored);
    root = actor;
    if (!restored) save(() => own.makeActor(run.id, undefined, actor.logic.config?.id));
  }

  function record(event: AnyEventObject): void {
    if (event.type === "xstate.init") {
      if (!restored) own.makeActor(run.id, readable(event, "input"));
      return;
    }
    // A stopped or failed actor takes no event, though a replay of its rows would.
    const { status } = (root as AnyActor).getSnapshot() ?? {};
    if (status === "stopped" || status === "error") return;
    const fields = Object.keys(event).filter((field) => field !== "type");
    const payload = Object.fromEntries(fields.map((field) => [field, readable(event, field)]));
    // Waiting for the disk at every event would slow the actor down.
    own.append(run.id, { kind: "signal", signalName: event.type, correlationId: null, payload }, "kill");
  }

  function save(write: () => void): void {
    if (ended) return;
    try {
      write();
    } catch (error) {
      ended = true;
      process.emitWarning(`Stopped recording run ${run.id}. ${messageOf(error)}`, "FoldbackWarning");
    }
  }

  return (inspection) => {
    if (inspection.actorRef.sessionId !== inspection.rootId) return;
    if (inspection.type === "@xstate.actor") adopt(inspection.actorRef as AnyActor);
    else if (inspection.type === "@xstate.event" && inspection.actorRef === root) save(() => record(inspection.event));
  };
}
