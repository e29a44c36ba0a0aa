import type { ChartTransition } from "../../machine/chart.ts";
import type { MachineEvent } from "../../machine/event.ts";
import type { Step } from "../../machine/step.ts";
import type { MachineTimeline } from "../../replay/machine-timeline.ts";
import type { Change } from "../../values/changes.ts";
import { code, listOf, type Sentence, say, textOf } from "../../values/sentence.ts";
import { leavesOf, sayStates, shortName, statesOf, transitionsOf } from "../active-states.ts";
import { type GuardTrial, type Verdict, verdict } from "./verdict.ts";

/** What an event's row changed in context. */
export interface ChangedContext {
  changes: Change[];
  /** Whether it changed more than `changes` holds. */
  hasMoreChanges: boolean;
  /** Whether something besides this event, such as another of the row's, may have made those changes. */
  sharesChanges: boolean;
}

/** One event that a state had a handler for, and all that is known of its step. */
export interface HandledEvent extends ChangedContext {
  timeline: MachineTimeline;
  event: MachineEvent;
  step: Step;
  guards: GuardTrial[];
  /** Which of a chart's texts to call a guard by. */
  guardText: "name" | "label";
}

const MOST_NAMED = 5;

function sayTransition({ timeline, guardText }: HandledEvent, { source, label, guard }: ChartTransition): Sentence {
  const trigger = guard ? `${label} [${guard[guardText]}]` : label;
  return say`${code(trigger)} in ${sayStates(timeline, statesOf(timeline, [source]))}`;
}

function microstepsOf(handled: HandledEvent): Verdict["steps"] {
  const { timeline, step } = handled;
  return step.microsteps.map(({ transitions, entered }) => {
    const taken = transitionsOf(timeline, transitions).map((transition) => sayTransition(handled, transition));
    const leaves = leavesOf(timeline, entered);
    const arrival = leaves.length > 0 ? say` → ${sayStates(timeline, leaves)}` : [];
    return { transitions, text: say`${listOf(taken)}${arrival}` };
  });
}

function briefChange({ path, a, b, added }: Change): string {
  return added ? `${path} = ${b}` : `${path} ${a} → ${b}`;
}

export function briefChanges(changes: Change[], most: number): string {
  return changes.slice(0, most).map(briefChange).join(", ") + (changes.length > most ? ", …" : "");
}

function sayUpdate({ event, changes, hasMoreChanges, sharesChanges }: HandledEvent): Sentence {
  const name = code(event.type);
  if (changes.length === 0) return say`${name} was handled, and changed nothing.`;
  if (sharesChanges) return say`${name} was handled, and changed no state.`;
  const paths = changes.map(({ path }) => code(path));
  const uncounted = `over ${paths.length - MOST_NAMED} more`;
  const named = hasMoreChanges ? [...paths.slice(0, MOST_NAMED), uncounted] : paths;
  return say`${name} changed ${listOf(named, "and", MOST_NAMED)}, and no state.`;
}

function sayGuard({ name, passed, reads }: GuardTrial): Sentence {
  const values = reads.map(({ path, value }) => `${path} = ${value}`).join(", ");
  return say`${code(name)} said ${passed ? "yes" : "no"}${values && ` (${values})`}`;
}

export function explainBlocked({ timeline, event, step, guards }: HandledEvent): Verdict {
  const tried = guards.filter(({ transition }) => transition !== null && step.refused.includes(transition));
  const owners = [...new Set(transitionsOf(timeline, step.refused).map(({ source }) => source))];
  const handle = owners.length > 1 ? "handle" : "handles";
  const which = step.refused.length > 1 ? "every guard" : "its guard";
  const text = say`${sayStates(timeline, statesOf(timeline, owners))} ${handle} ${code(event.type)}, but ${which} said no.`;
  const brief = textOf(listOf(tried.map(sayGuard)));
  return { ...verdict("blocked", event, "Blocked by a guard", text, brief), guards: tried };
}

export function explainUpdated(handled: HandledEvent): Verdict {
  const { event, guards } = handled;
  const brief = briefChanges(handled.changes, 2) || "changed nothing";
  return { ...verdict("updated", event, "Updated", sayUpdate(handled), brief), steps: microstepsOf(handled), guards };
}

export function explainMoved(handled: HandledEvent): Verdict {
  const { timeline, event, step, guards } = handled;
  const leaves = leavesOf(timeline, step.to.active);
  const entered = leaves.filter(({ id }) => step.entered.includes(id));
  const reached = entered.length > 0 ? entered : leaves;
  const finish = step.to.status === "done" ? ", and finished it" : "";
  const text = say`${code(event.type)} took the machine to ${sayStates(timeline, reached)}${finish}.`;
  return {
    ...verdict("moved", event, "Moved", text, briefChanges(handled.changes, 1)),
    destination: reached.map(shortName).join(", "),
    steps: microstepsOf(handled),
    guards,
  };
}
