import type { AnyActor } from "xstate";
import type { Note, Recording, RecordingMessage, RowRecord } from "../../shared/machine/recording.ts";
import { isRestored } from "../../shared/machine/xstate/actor-hooks.ts";
import type { Run } from "../../shared/runs/run.ts";
import type { RunTarget } from "../../shared/runtimes/actors/recorder/recorder.ts";
import type { EarlierRecording } from "../../shared/runtimes/actors/recorder/run-writer.ts";
import { isActive, SystemSummary } from "../../shared/runtimes/actors/recorder/system-summary.ts";
import { deepEqual } from "../../shared/values/equal.ts";
import { errorOf } from "../../shared/values/error.ts";
import { revive } from "../../shared/values/kept.ts";
import { isBlank } from "../sources/own/record-messages.ts";
import type { OwnStore } from "../sources/own/store.ts";

function recordingIn(own: OwnStore, id: string): RunTarget {
  function send(message: RecordingMessage): void {
    // A store that has been deleted meanwhile must not be made again just to say that a run is over.
    if (message.kind === "status" && !own.find(id)) return;
    const [refused] = own.record([message], { isTrusted: true });
    if (refused) throw errorOf(refused);
  }
  return { id, send };
}

/** A run that holds events without records goes on as it began: with the root's events alone. */
function eventsIn(own: OwnStore, id: string): RunTarget {
  const root = "root";
  function send(message: RecordingMessage): void {
    if (message.kind !== "row" || message.actor !== root) return;
    const payload = revive(message.payload);
    own.append(id, { kind: "signal", signalName: message.type, correlationId: null, payload }, "kill");
  }
  return { id, send, earlier: { nextSeq: 0, root, addresses: [root], machines: [], closing: [] } };
}

/** What went with the earlier process: every timer, and every actor but the root. Restored children start anew. */
function notesOfLeaving({ actors }: SystemSummary): Note[] {
  return [...actors].flatMap(([actor, summary]) => {
    const notes: Note[] = Array.from(summary.timers.keys(), (id) => ({ kind: "timer", actor, id }));
    if (summary.start.parent !== null && isActive(summary))
      notes.push({ kind: "state", actor, state: { status: "stopped" } });
    return notes;
  });
}

/** Undefined unless the recording ends in the state that the actor starts in. */
function leadingUpTo(own: OwnStore, id: string, root: AnyActor): EarlierRecording | undefined {
  const { record, rows, bookmark } = own.readSince(id);
  const { opening, closing, replayed }: Recording = JSON.parse(record?.recording as string);
  if (replayed) return undefined;
  const system = new SystemSummary();
  system.addNotes(opening);
  for (const row of rows) {
    const parsed: RowRecord = JSON.parse(row.record ?? "{}");
    if (row.kind === "signal") system.addRow({ actor: row.actor as string, sender: row.sender, record: parsed });
  }
  system.addNotes(closing);
  const [[address, { state }]] = system.actors;
  if (!deepEqual(state.value, root.getSnapshot().value)) return undefined;
  return {
    nextSeq: bookmark.top + 1,
    root: address,
    addresses: [...system.actors.keys()],
    machines: [...system.machines],
    closing: [...closing, ...notesOfLeaving(system)],
  };
}

function continuation(own: OwnStore, run: Run, root: AnyActor): RunTarget | undefined {
  if (!run.holdsEvents || !isRestored(root)) return undefined;
  if (!run.hasStates) return eventsIn(own, run.id);
  const earlier = leadingUpTo(own, run.id, root);
  return earlier && { ...recordingIn(own, run.id), earlier };
}

/** Where a starting root goes: on from the run's end, into the run if that is blank, or else into a new one like it. */
export function runTargetFor(own: OwnStore, id: string, root: AnyActor): RunTarget {
  const run = own.find(id);
  const continued = run && continuation(own, run, root);
  if (continued) return continued;
  if (run && isBlank(run)) return recordingIn(own, id);
  return recordingIn(own, own.createRun({ workflow: run?.workflow ?? null, origin: "run", input: { json: "{}" } }));
}
