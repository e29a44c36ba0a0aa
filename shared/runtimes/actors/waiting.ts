import { openTransitions, sayLeaves } from "../../analysis/active-states.ts";
import { matchesDescriptor } from "../../machine/chart.ts";
import type { Configuration } from "../../machine/xstate/configuration.ts";
import type { Awaited } from "../../replay/finding.ts";
import { exactTimeText } from "../../values/amounts.ts";
import { code, listOf, type Sentence, say } from "../../values/sentence.ts";
import type { RecordedActor } from "./recorded-actor.ts";
import type { RecordedSystem } from "./recorded-system.ts";
import type { RecordedTimeline } from "./recorded-timeline.ts";
import { lastStatusOf } from "./system-view.ts";

const MOST_NAMED = 6;

/** What an active actor is waiting for after the last row. */
export interface Wait {
  /** To follow "waiting", with no space between. */
  text: Sentence;
  awaits: Awaited[];
  /** A timer or a promise is pending, so it will move with no help from outside. */
  isBusy: boolean;
}

function sayTimers({ timers }: RecordedActor): Sentence[] {
  return [...timers.values()].map(({ event, ms }) => {
    const sends = event.startsWith("xstate.after") ? [] : say` (${code(event)})`;
    return say`its ${exactTimeText(ms)} timer${sends}`;
  });
}

function sayChild({ address, start }: RecordedActor): Sentence {
  return start.logic === "machine"
    ? say`${code(address)} to finish`
    : say`the ${start.logic} ${code(start.src ?? start.id)}`;
}

export function waitOf(system: RecordedSystem, timeline: RecordedTimeline, configuration: Configuration): Wait {
  const { actor } = timeline;
  const open = openTransitions(timeline.chart, configuration);
  const isAwaited = ({ start }: RecordedActor): boolean =>
    open.some(({ kind, event }) => kind === "resolved" && matchesDescriptor(event, `xstate.done.actor.${start.id}`));
  const children = actor.children.filter((child) => lastStatusOf(system, child) === "active" && isAwaited(child));
  const events = [...new Set(open.filter(({ kind }) => kind === "event").map(({ label }) => label))];
  // A replay sets no timers, so the chart has to tell.
  const timers = system.isReplayedAt(actor.address, Number.POSITIVE_INFINITY)
    ? open
        .filter(({ kind, branch }) => kind === "after" && branch === 0)
        .map(({ label }) => say`its ${code(label)} timer`)
    : sayTimers(actor);
  const things = [...timers, ...children.map(sayChild), ...events.map(code)];
  const where = timeline.chart.states.length > 1 ? say` in ${sayLeaves(timeline, configuration)}` : [];
  return {
    text:
      things.length > 0
        ? say`${where} for ${listOf(things, "or", MOST_NAMED)}`
        : say`${where}, where nothing can move it`,
    awaits: [...new Set(open.map(({ label }) => label))].map((event) => ({ event, source: null, blocked: false })),
    isBusy: timers.length > 0 || children.some(({ start }) => start.logic !== "machine"),
  };
}
