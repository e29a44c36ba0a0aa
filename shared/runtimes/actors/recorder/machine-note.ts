import type { AnyStateMachine } from "xstate";
import { chartOf } from "../../../machine/chart-of.ts";
import type { MachineNote } from "../../../machine/recording.ts";
import { hashText } from "../../../values/hash.ts";

export interface MachineFacts {
  sourceOf?(machine: AnyStateMachine): MachineNote["source"];
  providedOf?(machine: AnyStateMachine): MachineNote["provided"];
}

/** Describes each machine once. */
export function machineNotes(facts: MachineFacts): (machine: AnyStateMachine) => MachineNote {
  const notes = new WeakMap<AnyStateMachine, MachineNote>();
  return (machine) => {
    const known = notes.get(machine);
    if (known) return known;
    const source = facts.sourceOf?.(machine);
    const provided = facts.providedOf?.(machine);
    const content = {
      id: machine.id,
      chart: chartOf(machine),
      ...(source && { source }),
      ...(provided && { provided }),
    };
    const note: MachineNote = { kind: "machine", hash: hashText(JSON.stringify(content)).toString(36), ...content };
    notes.set(machine, note);
    return note;
  };
}
