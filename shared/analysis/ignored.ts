import type { ChartState } from "../chart/chart.ts";
import type { Configuration } from "../fold/configuration.ts";
import type { MachineEvent } from "../fold/sources.ts";
import type { Replay } from "../replay/replay.ts";
import type { Track } from "../replay/track.ts";
import { countUpTo } from "../sorted.ts";
import { leavesOf, matchesDescriptor, sayLeaves, shortName, statesOf } from "./active-states.ts";
import { code, duration, listOf, rowLink, say, stateLink } from "./sentence.ts";
import { type Verdict, verdict } from "./verdict.ts";

/** The states that handle one type of event, and the positions at which the first came and the last went. */
interface Listeners {
  states: ChartState[];
  came: number[];
  went: number[];
  positions: number;
}

const found = new WeakMap<Track, Map<string, Listeners>>();

function listenersOf(track: Track, type: string): Listeners {
  const byType = found.get(track) ?? new Map<string, Listeners>();
  found.set(track, byType);
  const known = byType.get(type);
  if (known?.positions === track.places.length) return known;
  const ids = new Set(
    track.chart.transitions.filter(({ event }) => matchesDescriptor(event, type)).map(({ source }) => source),
  );
  const listeners: Listeners = {
    states: statesOf(track, [...ids]),
    came: [],
    went: [],
    positions: track.places.length,
  };
  const listening = track.configurations.map(({ active }) => active.some((id) => ids.has(id)));
  const { cells } = track.places;
  for (
    let position = 0, was = false;
    ids.size > 0 && position < listeners.positions && cells[position] >= 0;
    position++
  ) {
    const is: boolean = listening[cells[position]];
    if (is !== was) (is ? listeners.came : listeners.went).push(position);
    was = is;
  }
  byType.set(type, listeners);
  return listeners;
}

/** Names the states that would have taken the event, and when one was next or last active. */
export function explainIgnored(
  replay: Replay,
  track: Track,
  position: number,
  event: MachineEvent,
  from: Configuration,
): Verdict {
  const { states, came, went } = listenersOf(track, event.type);
  const brief = `no handler in ${leavesOf(track, from.active).map(shortName).join(", ")}`;
  const name = code(event.type);
  if (states.length === 0) {
    return verdict(
      "ignored",
      event,
      "Ignored: nothing handles it",
      say`No state of the machine handles ${name}.`,
      brief,
    );
  }
  const several = states.length > 1;
  const opening = say`Nothing in ${sayLeaves(track, from)} handles ${name}. ${listOf(states.map(stateLink))} ${several ? "do" : "does"},`;
  const and = several ? "and one" : "and";
  const next: number | undefined = came[countUpTo(came, position - 1)];
  const left: number | undefined = went[countUpTo(went, position) - 1];
  if (next !== undefined && (left === undefined || next - position <= position - left)) {
    const [then, now] = [replay.rows[next - 1].at, replay.rows[position - 1].at];
    const later = then !== null && now !== null && then > now ? `, ${duration(then - now)} later` : "";
    const text = say`${opening} ${and} was entered at ${rowLink(track.seqAt(next))}${later}.`;
    const inTimeAfter = next > position ? track.seqAt(next) : null;
    return { ...verdict("ignored", event, "Ignored: it came too early", text, brief), inTimeAfter };
  }
  if (left === undefined) {
    return verdict(
      "ignored",
      event,
      "Ignored",
      say`${opening} but ${several ? "none was" : "was never"} active in this run.`,
      brief,
    );
  }
  const again = next === undefined ? [] : say` It was next entered at ${rowLink(track.seqAt(next))}.`;
  const text = say`${opening} ${and} was left at ${rowLink(track.seqAt(left))}.${again}`;
  return { ...verdict("ignored", event, "Ignored: it came too late", text, brief), inTimeAfter: track.seqAt(left - 1) };
}
