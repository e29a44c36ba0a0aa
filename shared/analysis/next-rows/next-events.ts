import type { ChartTransition } from "../../machine/chart.ts";
import type { Configuration } from "../../machine/xstate/configuration.ts";
import { resolve } from "../../machine/xstate/implementations.ts";
import type { MachineTimeline } from "../../replay/machine-timeline.ts";
import type { NextRow } from "../../replay/next-row.ts";
import { addToGroup } from "../../values/groups.ts";
import { openTransitions } from "../active-states.ts";

// Where each row is an event, the next rows are simply the events that the active states handle.

type Fields = Record<string, unknown>;

/** With no schema to go by, an event's fields are those that its handlers' code reads. */
function fieldsReadBy(timeline: MachineTimeline, handlers: ChartTransition[]): Fields {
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

/** A yes for each guard without code that the event may meet. */
function guardAnswers(timeline: MachineTimeline, handlers: ChartTransition[]): Fields {
  const eventless = timeline.chart.transitions.filter(({ kind }) => kind === "always");
  const names = [...handlers, ...eventless].flatMap(({ guard }) => guard?.missing ?? []);
  return names.length > 0 ? { $guards: Object.fromEntries(names.map((name) => [name, true])) } : {};
}

function describeEvent(
  timeline: MachineTimeline,
  handlers: ChartTransition[],
): Pick<NextRow, "kind" | "label"> & { fields: Fields } {
  const [{ event, kind, label, source }] = handlers;
  const actorId = event.replace(/^xstate\.(done|error)\.actor\./, "");
  const invoked = timeline.states.get(source)?.invokes.find(({ id }) => id === actorId)?.src ?? actorId;
  switch (kind) {
    case "resolved":
      return { kind: "resolve", label: `Finish ${invoked}`, fields: { output: {}, actorId } };
    case "rejected":
      return { kind: "reject", label: `Fail ${invoked}`, fields: { error: { message: "failed" }, actorId } };
    case "after":
      return { kind: "timer", label: `Fire ${label}`, fields: {} };
    default:
      return { kind: "event", label: event, fields: fieldsReadBy(timeline, handlers) };
  }
}

export function nextEvents(timeline: MachineTimeline, configuration: Configuration, actor?: string): NextRow[] {
  const byEvent = new Map<string, ChartTransition[]>();
  for (const transition of openTransitions(timeline.chart, configuration))
    addToGroup(byEvent, transition.event, transition);
  return Array.from(byEvent, ([event, handlers]) => {
    const { kind, label, fields } = describeEvent(timeline, handlers);
    const payload = { ...fields, ...guardAnswers(timeline, handlers) };
    const row = {
      kind: "signal",
      signalName: event.replace("*", "any"),
      correlationId: null,
      payload,
      ...(actor && { actor }),
    } as const;
    return { label, description: handlers[0].description, kind, row };
  });
}
