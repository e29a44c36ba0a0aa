import { finishedAt, openTransitions, sayLeaves, sayStates, statesOf } from "../../analysis/active-states.ts";
import { missedEvents } from "../../analysis/why/stuck.ts";
import type { Cursor } from "../../machine/xstate/configuration.ts";
import { byUrgency, type Finding, type FindingDraft } from "../../replay/finding.ts";
import type { SignalRow } from "../../runs/row.ts";
import { addToGroup } from "../../values/groups.ts";
import type { Mask } from "../../values/mask.ts";
import { plural } from "../../values/preview.ts";
import { code, listOf, rowLink, type Sentence, say, textOf } from "../../values/sentence.ts";
import { valueText } from "./difference-text.ts";
import type { RecordedActor } from "./recorded-actor.ts";
import type { RecordedSystem } from "./recorded-system.ts";
import type { RecordedTimeline } from "./recorded-timeline.ts";
import { lastStatusOf } from "./system-view.ts";
import { waitOf } from "./waiting.ts";

/** A finding about one actor, whose text follows the actor's name. Actors with the same text share a finding. */
interface ActorFinding extends FindingDraft {
  /** The verb's forms for one actor and for several. */
  verb?: [one: string, several: string];
  /** Among findings of one kind, the lowest comes first. */
  rank: number;
}

const MOST_OF_A_KIND = 20;

/** A promise that fails has only given its parent an event. */
function crashOf(system: RecordedSystem, actor: RecordedActor, mask: Mask): ActorFinding[] {
  const { logic } = actor.start;
  if (logic === "promise" || logic === "observable" || lastStatusOf(system, actor) !== "error") return [];
  const { replay } = system;
  const index = actor.entries.findIndex(({ configuration }) => configuration.status === "error");
  const entry = actor.entries[index];
  const seq = replay.seqAt(entry?.position ?? replay.rows.length);
  const { result } = actor.cursorAfter(system.changesSinceLastRow(actor));
  const error = valueText(result, ["output"], mask).replace(/\.$/, "");
  const type = index > 0 && entry.step ? (replay.rows[entry.position - 1] as SignalRow).signalName : undefined;
  let text = say`crashed ${entry ? "at" : "after"} ${rowLink(seq)}: ${error}.`;
  if (type?.startsWith("xstate.error.actor.") && entry.step?.taken.length === 0) {
    const child = code(type.slice("xstate.error.actor.".length));
    text = say`crashed at ${rowLink(seq)}, because ${child} failed and no active state handles that: ${error}.`;
  } else if (type !== undefined) {
    text = say`crashed on ${code(type)} at ${rowLink(seq)}: ${error}.`;
  }
  return [{ kind: "actor-failed", text, seq, rank: seq }];
}

/** XState sets a state's timers as it enters the state, and a restored actor enters none. */
function lostTimers(timeline: RecordedTimeline, { configuration }: Cursor): ActorFinding[] {
  const { entries, restoredAt, timers } = timeline.actor;
  if (restoredAt === undefined) return [];
  const wasEntered = (id: string): boolean =>
    entries.some(({ step }, index) => index > restoredAt && step?.entered.includes(id));
  const isSet = (type: string): boolean => [...timers.values()].some(({ event }) => event === type);
  const open = openTransitions(timeline.chart, { ...configuration, status: "active" });
  const lost = open.filter(
    ({ kind, source, event, branch }) => kind === "after" && branch === 0 && !wasEntered(source) && !isSet(event),
  );
  return lost.map(({ source, label }) => {
    const state = sayStates(timeline, statesOf(timeline, [source]));
    const fact = say`restored into ${state}, whose ${code(label)} will never fire: a persisted snapshot holds no timers`;
    const text = say`${fact}. Send an event that enters the state again.`;
    return {
      kind: "timer-lost",
      verb: ["was", "were"],
      text,
      seq: timeline.seqAt(entries[restoredAt].position),
      rank: 0,
    };
  });
}

function missed(system: RecordedSystem, timeline: RecordedTimeline, cursor: Cursor): ActorFinding[] {
  const { replay } = system;
  return missedEvents(replay, timeline, cursor).map(({ seq, type, unlisted }) => {
    const text = say`dropped ${code(type)} at ${rowLink(seq)}, and would take it now.${unlisted}`;
    return { kind: "missed-event", text, seq, inTimeAfter: replay.scope.log.top, rank: -seq };
  });
}

function findingsOfMachine(system: RecordedSystem, timeline: RecordedTimeline, isNamed: boolean): ActorFinding[] {
  const { actor, failure } = timeline;
  if (failure)
    return [
      {
        kind: "fold-failed",
        text: say`has no state from ${rowLink(failure.seq)} on. ${failure.error.message}`,
        seq: failure.seq,
        rank: 0,
      },
    ];
  const { replay } = system;
  const { configuration } = actor.last;
  const status = lastStatusOf(system, actor);
  const where = (): Sentence => sayLeaves(timeline, configuration);
  if (status === "error" || (status !== "active" && actor.parent && !isNamed)) return [];
  if (status === "done") {
    const seq = finishedAt(timeline, replay.rows.length);
    return [{ kind: "final", text: say`finished in ${where()} at ${rowLink(seq)}.`, seq, rank: 0 }];
  }
  const cursor = timeline.lastCursor() as Cursor;
  const lost = lostTimers(timeline, cursor);
  if (status === "stopped") return [...lost, { kind: "ended", text: say`was stopped in ${where()}.`, rank: 0 }];

  const { text, awaits, isBusy } = waitOf(system, timeline, cursor.configuration);
  const hasEnded = replay.record.run.status === "ended";
  const waiting: ActorFinding = {
    kind: "waiting",
    verb: hasEnded ? ["was", "were"] : ["is", "are"],
    text: say`waiting${text}${hasEnded ? " when the program ended" : ""}.`,
    awaits,
    rank: isBusy ? 0 : 1,
  };
  return [...lost, ...missed(system, timeline, cursor), waiting];
}

function gapFindings({ replay }: RecordedSystem, gaps: RecordedSystem["gaps"]): Finding[] {
  return gaps.slice(0, MOST_OF_A_KIND).map(({ position, rows }) => {
    const seq = replay.seqAt(position - 1);
    const text = say`The recording lacks ${plural(rows, "row")} after ${rowLink(seq)}, when nothing was there to receive them.`;
    return { kind: "rows-lost", text, seq, machine: null, message: textOf(text) };
  });
}

/** Why each actor, or only the named one, is where it is. */
export function systemFindings(system: RecordedSystem, mask: Mask, only?: string): Finding[] {
  const alike = new Map<string, { actor: RecordedActor; finding: ActorFinding }[]>();
  for (const actor of system.actors) {
    if (only !== undefined && actor.address !== only) continue;
    const timeline = system.timelineOf(actor);
    const ofMachine = timeline ? findingsOfMachine(system, timeline, only !== undefined) : [];
    for (const finding of [...crashOf(system, actor, mask), ...ofMachine]) {
      addToGroup(alike, `${actor.machineNote?.hash} ${textOf(finding.text)}`, { actor, finding });
    }
  }
  const timesSeen = new Map<string, number>();
  const groups = [...alike.values()].sort(([a], [b]) => a.finding.rank - b.finding.rank);
  const findings = groups.flatMap((group): Finding[] => {
    const [{ actor, finding }] = group;
    const { verb, rank: _, ...draft } = finding;
    timesSeen.set(draft.kind, (timesSeen.get(draft.kind) ?? 0) + 1);
    if ((timesSeen.get(draft.kind) as number) > MOST_OF_A_KIND) return [];
    const who = listOf(
      group.map((each) => code(each.actor.address)),
      "and",
      2,
    );
    const text = say`${who} ${verb ? `${verb[group.length > 1 ? 1 : 0]} ` : ""}${draft.text}`;
    return [{ ...draft, text, machine: actor.machineNote ? actor.address : null, message: textOf(text) }];
  });
  return byUrgency([...findings, ...gapFindings(system, system.allGaps())]);
}
