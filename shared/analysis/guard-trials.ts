import type { Cursor } from "../fold/configuration.ts";
import type { Callback } from "../fold/fold-error.ts";
import { Ledger } from "../fold/ledger.ts";
import type { MachineEvent } from "../fold/sources.ts";
import type { Call } from "../fold/twin.ts";
import type { Reading } from "../replay/reading.ts";
import { type Container, formatPath, type Path, valueAt } from "../values/entries.ts";
import { readOnly } from "../values/read-only.ts";
import { rehearse } from "./rehearse.ts";

/** One call of one of the user's guards. */
export interface GuardCall {
  event: MachineEvent | undefined;
  transition: string | undefined;
  call: Call;
  passed: boolean;
  /** What it read, from `context` or `event` down. */
  reads: { path: Path; value: unknown }[];
}

const MOST_READS = 12;

/** The verdict comes from a call with the real values: a watched one is not `===` to itself elsewhere. */
function readsOf(call: Call, context: Container, event: MachineEvent): GuardCall["reads"] {
  const paths = new Map<string, Path>();
  const onRead = (path: Path): void => {
    // Going through a list counts as reading the list.
    const item = path.findIndex((key) => typeof key === "number");
    const whole = item > 0 ? path.slice(0, item) : path;
    paths.set(formatPath(whole), whole);
  };
  try {
    call.run(readOnly(context, ["context"], onRead), readOnly(event, ["event"], onRead));
  } catch {
    // What it read until then is still worth showing.
  }
  const given = { context, event };
  const isList = (path: Path): boolean => Array.isArray(valueAt(given, path));
  const all = [...paths.values()].filter((path) => !isList(path.slice(0, -1)));
  const leadsOn = (path: Path): boolean =>
    all.some((other) => other.length > path.length && path.every((key, index) => other[index] === key));
  const read = (path: Path): unknown => path.reduce<unknown>((value, key) => (value as Container)[key], given);
  return all
    .filter((path) => !leadsOn(path))
    .slice(0, MOST_READS)
    .map((path) => ({ path, value: read(path) }));
}

/** Takes a row's events again, and notes each guard in the order in which XState tried them. */
export function guardCalls(reading: Reading, from: Cursor, events: MachineEvent[]): GuardCall[] {
  const calls: GuardCall[] = [];
  rehearse(reading, from, events, (call, context, event, transition) => {
    if (call.role !== "guard" || calls.length >= 50) return call.run(context, event);
    const reads = readsOf(call, context, event);
    const passed = Boolean(call.run(context, event));
    calls.push({ event: events.find((own) => own === event), transition, call, passed, reads });
    return passed;
  });
  return calls;
}

/** The first callback that changes what it was given. */
export function mutatingCallback(reading: Reading, from: Cursor, events: MachineEvent[]): Callback | null {
  let found: Callback | null = null;
  rehearse(reading, from, events, (call, context, event) => {
    const ledger = new Ledger(context, event);
    const answer = call.run(context, event);
    if (ledger.changed()) found ??= call;
    return answer;
  });
  return found;
}
