import { EVERY_SIGNAL, type SignalSource } from "../../fold/sources.ts";
import type { MachineEvent } from "../../machine/event.ts";
import type { Row, SignalRow } from "../../runs/row.ts";

const [{ map }] = EVERY_SIGNAL as SignalSource[];

/** The event that a recorded row stands for. */
export function eventOf(row: Row): MachineEvent {
  const { payload, signalName, seq, at } = row as SignalRow;
  return map(payload, { signalName, seq, correlationId: null, receivedAtMs: at ?? 0 }) as MachineEvent;
}
