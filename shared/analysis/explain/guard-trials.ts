import { firstMutatingCall } from "../../fold/step-runner.ts";
import type { Callback } from "../../machine/callback.ts";
import type { MachineEvent } from "../../machine/event.ts";
import type { Call } from "../../machine/xstate/instrumented-machine.ts";
import type { Rehearsal } from "../../replay/rehearsal.ts";
import { type Container, formatPath, type Path, valueAt } from "../../values/entries.ts";
import { readOnly } from "../../values/read-only.ts";
import { rehearse } from "../rehearse.ts";

/** One call of one of the user's guards. */
export interface GuardCall {
  event: MachineEvent | undefined;
  transition: string | undefined;
  call: Call;
  passed: boolean;
  given: { context: Container; event: MachineEvent };
  /** What it read of that. */
  reads: { path: Path; value: unknown }[];
  /** How many it made besides those. */
  moreReads: number;
}

const MOST_READS = 12;
const MOST_CALLS = 50;

/** Calls the guard on watched values. Its verdict is dropped, as a watched object is not `===` to the real one. */
function readsOf(call: Call, given: GuardCall["given"]): Pick<GuardCall, "reads" | "moreReads"> {
  const paths = new Map<string, Path>();
  const onRead = (path: Path): void => {
    // Going through a list counts as reading the list.
    const item = path.findIndex((key) => typeof key === "number");
    const whole = item > 0 ? path.slice(0, item) : path;
    paths.set(formatPath(whole), whole);
  };
  try {
    call.run(readOnly(given.context, ["context"], onRead), readOnly(given.event, ["event"], onRead));
  } catch {
    // What it read until then is still worth showing.
  }
  const isList = (path: Path): boolean => Array.isArray(valueAt(given, path));
  const all = [...paths.values()].filter((path) => !isList(path.slice(0, -1)));
  const wasReadInto = (path: Path): boolean =>
    all.some((other) => other.length > path.length && path.every((key, index) => other[index] === key));
  const read = (path: Path): unknown => path.reduce<unknown>((value, key) => (value as Container)[key], given);
  const deepest = all.filter((path) => !wasReadInto(path));
  const reads = deepest.slice(0, MOST_READS).map((path) => ({ path, value: read(path) }));
  return { reads, moreReads: deepest.length - reads.length };
}

/** Takes a row's events again, and notes each guard in the order in which XState tried them. */
export function guardCalls(rehearsal: Rehearsal, events: MachineEvent[]): GuardCall[] {
  const calls: GuardCall[] = [];
  rehearse(rehearsal, events, (call, context, event, transition) => {
    if (call.role !== "guard" || calls.length >= MOST_CALLS) return call.run(context, event);
    const given = { context, event };
    const reads = readsOf(call, given);
    const passed = Boolean(call.run(context, event));
    calls.push({ event: events.find((own) => own === event), transition, call, passed, given, ...reads });
    return passed;
  });
  return calls;
}

/** The first callback that changes what it was given. */
export function mutatingCallback(rehearsal: Rehearsal, events: MachineEvent[]): Callback | null {
  return firstMutatingCall((intercept) => rehearse(rehearsal, events, intercept));
}
