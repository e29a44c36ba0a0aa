import type { Address, Note, RecordedEvent, StartNote, StateChange, TimerNote } from "../../../machine/recording.ts";
import { applyPatch } from "../../../values/patch.ts";

export interface ActorSummary {
  start: StartNote;
  /** All of it: `context`, where there is one, is a single step that sets the whole. */
  state: StateChange;
  timers: Map<string, TimerNote>;
}

export function isActive({ state }: ActorSummary): boolean {
  return state.status === "active";
}

/** Where each actor of a recording stands, after the notes and rows that it has been given. */
export class SystemSummary {
  /** In the order of their starts. */
  readonly actors = new Map<Address, ActorSummary>();
  /** Their hashes. */
  readonly machines = new Set<string>();

  addNotes(notes: Note[] = []): void {
    for (const note of notes) {
      if (note.kind === "machine") this.machines.add(note.hash);
      if (note.kind === "machine" || note.kind === "gap") continue;
      if (note.kind === "start") {
        this.actors.set(note.actor, { start: note, state: { status: "active" }, timers: new Map() });
      }
      const timers = this.actors.get(note.actor)?.timers;
      if (note.kind !== "timer") this.change(note.actor, note.state);
      else if (note.set) timers?.set(note.id, note);
      else timers?.delete(note.id);
    }
  }

  addRow({ actor, sender = actor, record }: Pick<RecordedEvent, "actor" | "sender" | "record">): void {
    this.addNotes(record.before);
    if (record.timer !== undefined) this.actors.get(sender)?.timers.delete(record.timer);
    if (record.state) this.change(actor, record.state);
    this.addNotes(record.during);
  }

  private change(address: Address, { context, ...rest }: StateChange): void {
    const actor = this.actors.get(address);
    if (!actor) return;
    const state = { ...actor.state, ...rest };
    if (context) state.context = [[[], applyPatch(actor.state.context?.[0][1], context)]];
    actor.state = state;
  }
}
