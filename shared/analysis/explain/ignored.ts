import { type ChartState, type ChartTransition, matchesDescriptor } from "../../machine/chart.ts";
import { transitionPlace } from "../../machine/config-path.ts";
import type { MachineEvent } from "../../machine/event.ts";
import type { Locator } from "../../machine/locate/locator.ts";
import type { Configuration } from "../../machine/xstate/configuration.ts";
import type { MachineTimeline } from "../../replay/machine-timeline.ts";
import type { Replay } from "../../replay/replay.ts";
import { duration } from "../../values/amounts.ts";
import { remembered } from "../../values/groups.ts";
import { code, rowLink, type Sentence, say } from "../../values/sentence.ts";
import { countUpTo } from "../../values/sorted.ts";
import { leavesOf, sayLeaves, sayStates, shortName, statesOf } from "../active-states.ts";
import { locatePlace } from "./breach.ts";
import { placeOfState } from "./fate-places.ts";
import { type Verdict, verdict } from "./verdict.ts";

/** The states that handle one type of event, and when any of them was active. */
interface Listeners {
  states: ChartState[];
  handlers: ChartTransition[];
  /** The positions at which the machine began to listen, and those at which it stopped. */
  starts: number[];
  ends: number[];
  /** The last position that was looked at. */
  covered: number;
}

const listenersByType = new WeakMap<MachineTimeline, Map<string, Listeners>>();

function findListeners(timeline: MachineTimeline, type: string): Listeners {
  const handlers = timeline.chart.transitions.filter(({ event }) => matchesDescriptor(event, type));
  const ids = new Set(handlers.map(({ source }) => source));
  const { lastPosition } = timeline;
  const listeners: Listeners = {
    states: statesOf(timeline, [...ids]),
    handlers,
    starts: [],
    ends: [],
    covered: lastPosition,
  };
  if (ids.size === 0) return listeners;
  const listens = new Map<Configuration | undefined, boolean>();
  let listened = false;
  for (let position = 0; position <= lastPosition; position = timeline.nextChangeAfter(position)) {
    const configuration = timeline.configurationAt(position);
    const listening = remembered(
      listens,
      configuration,
      () => configuration?.active.some((id) => ids.has(id)) === true,
    );
    if (listening && !listened) listeners.starts.push(position);
    if (listened && !listening) listeners.ends.push(position);
    listened = listening;
  }
  return listeners;
}

function listenersOf(timeline: MachineTimeline, type: string): Listeners {
  const byType = remembered(listenersByType, timeline, () => new Map());
  if (byType.get(type)?.covered !== timeline.lastPosition) byType.set(type, findListeners(timeline, type));
  return byType.get(type) as Listeners;
}

function sayDelay(replay: Replay, from: number, to: number): string {
  const start = replay.rows[from - 1].at;
  const end = replay.rows[to - 1].at;
  return start !== null && end !== null && end > start ? `, ${duration(end - start)} later` : "";
}

/** Names the states that would have taken the event, and when one was next or last active. */
export function explainIgnored(
  replay: Replay,
  timeline: MachineTimeline,
  position: number,
  event: MachineEvent,
  from: Configuration,
  locator?: Locator,
): Verdict {
  const { states, handlers, starts, ends } = listenersOf(timeline, event.type);
  const brief = `no handler in ${leavesOf(timeline, from.active).map(shortName).join(", ")}`;
  /** It points to the handler that would have taken the event at `inTime`, or to the state that lacks one. */
  function ignored(headline: string, text: Sentence, inTime = position): Verdict {
    const active = timeline.configurationAt(inTime)?.active;
    const handler =
      handlers.findLast(({ source, branch }) => branch === 0 && active?.includes(source)) ?? handlers.at(0);
    const place = locator && (handler ? transitionPlace(timeline.chart, handler) : placeOfState(timeline, from));
    const location = place ? locatePlace(timeline, place, locator) : null;
    return { ...verdict("ignored", event, headline, text, brief), location };
  }
  const name = code(event.type);
  if (states.length === 0) return ignored("Ignored: nothing handles it", say`No state of the machine handles ${name}.`);

  const several = states.length > 1;
  const others = say`${sayStates(timeline, states)} ${several ? "do" : "does"}`;
  const opening = say`Nothing in ${sayLeaves(timeline, from)} handles ${name}. ${others},`;
  const and = several ? "and one" : "and";
  const next: number | undefined = starts[countUpTo(starts, position - 1)];
  const left: number | undefined = ends[countUpTo(ends, position) - 1];
  const rowAt = (at: number): Sentence => [rowLink(timeline.seqAt(at))];

  const cameEarly = next !== undefined && (left === undefined || next - position <= position - left);
  if (cameEarly) {
    const text = say`${opening} ${and} was entered at ${rowAt(next)}${sayDelay(replay, position, next)}.`;
    const inTimeAfter = next > position ? timeline.seqAt(next) : null;
    return { ...ignored("Ignored: it came too early", text, next), inTimeAfter };
  }
  if (left === undefined) {
    return ignored("Ignored", say`${opening} but ${several ? "none was" : "was never"} active in this run.`);
  }
  const again = next === undefined ? [] : say` It was next entered at ${rowAt(next)}.`;
  const text = say`${opening} ${and} was left at ${rowAt(left)}.${again}`;
  return { ...ignored("Ignored: it came too late", text, left - 1), inTimeAfter: timeline.seqAt(left - 1) };
}
