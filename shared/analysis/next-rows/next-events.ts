import type { ChartTransition } from "../../machine/chart.ts";
import { allYes, withAnswers } from "../../machine/guard-answers.ts";
import type { Configuration } from "../../machine/xstate/configuration.ts";
import { resolve } from "../../machine/xstate/implementations.ts";
import type { MachineTimeline } from "../../replay/machine-timeline.ts";
import type { NextRow } from "../../replay/next-row.ts";
import type { Container } from "../../values/entries.ts";
import { addToGroup } from "../../values/groups.ts";
import { openTransitions, statesOf } from "../active-states.ts";
import { needsOfEvent } from "./step-needs.ts";

// Where each row is an event, the next rows are simply the events that the active states handle.

/** The fields that the handlers' code spells out. A trial misses those on a path that its blank event doesn't take. */
function fieldsNamedBy(timeline: MachineTimeline, handlers: ChartTransition[]): Container {
  const targets = handlers.flatMap((handler) => handler.targets);
  const entryActions = targets.flatMap((id) => timeline.states.get(id)?.entry ?? []);
  const actions = [...handlers.flatMap((handler) => handler.actions), ...entryActions];
  const guardLabels = handlers.flatMap(({ guard }) => guard?.withoutParams ?? []);
  const { machine } = timeline;
  const guards = guardLabels.map((label) => (machine && resolve(machine, "guards", label).implementation) ?? label);
  const code = [...actions.flatMap((action) => action.code), ...guards].join("\n");
  const reads = code.matchAll(/\bevent\??\.(?!type\b)(\w+)/g);
  return Object.fromEntries(Array.from(reads, ([, field]) => [field, ""]));
}

interface EventOffer extends Pick<NextRow, "kind" | "label"> {
  /** A sample of the fields that a person may choose. */
  usual: Container;
  fixed?: Container;
}

function offerOf(timeline: MachineTimeline, handlers: ChartTransition[]): EventOffer {
  const [{ event, kind, label, source }] = handlers;
  const actorId = event.replace(/^xstate\.(done|error)\.actor\./, "");
  const invoked = timeline.states.get(source)?.invokes.find(({ id }) => id === actorId)?.name ?? actorId;
  switch (kind) {
    case "resolved":
      return { kind: "resolve", label: `Finish ${invoked}`, usual: { output: {} }, fixed: { actorId } };
    case "rejected":
      return { kind: "reject", label: `Fail ${invoked}`, usual: { error: { message: "failed" } }, fixed: { actorId } };
    case "after":
      return { kind: "timer", label: `Fire ${label}`, usual: {} };
    default:
      return { kind: "event", label, usual: fieldsNamedBy(timeline, handlers) };
  }
}

/** The first key of a state's path that none of the others shares, such as its region's. */
function tellingKey(timeline: MachineTimeline, id: string, all: string[]): string {
  const [{ path, key }, ...others] = statesOf(timeline, [id, ...all.filter((other) => other !== id)]);
  const isOwn = (_: string, depth: number): boolean =>
    others.every((other) => path.slice(0, depth + 1).some((step, at) => other.path[at] !== step));
  return path.find(isOwn) ?? key;
}

export function nextEvents(
  timeline: MachineTimeline,
  configuration: Configuration,
  position: number,
  actor?: string,
): NextRow[] {
  const byEvent = new Map<string, ChartTransition[]>();
  for (const transition of openTransitions(timeline.chart, configuration))
    addToGroup(byEvent, transition.event, transition);
  const offers = Array.from(byEvent.values(), (handlers) => ({ first: handlers[0], ...offerOf(timeline, handlers) }));
  const rehearsal = timeline.rehearsalAfter(position);
  return offers.map(({ first, kind, label, usual, fixed }): NextRow => {
    const signalName = first.event.replace("*", "any");
    const needs = rehearsal && needsOfEvent(rehearsal, { ...fixed, type: signalName });
    const fields = { ...((needs?.blank.sample(usual) ?? usual) as Container), ...fixed };
    const payload = withAnswers(fields, allYes(needs?.guards ?? []));
    const alike = offers.filter((other) => other.label === label).map((other) => other.first.source);
    return {
      label: alike.length > 1 ? `${label} in ${tellingKey(timeline, first.source, alike)}` : label,
      description: first.description,
      kind,
      row: { kind: "signal", signalName, correlationId: null, payload, ...(actor && { actor }) },
      takesAnyField: needs?.blank.isTakenWhole,
    };
  });
}
