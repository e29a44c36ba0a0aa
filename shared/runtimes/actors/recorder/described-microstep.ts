import type { AnyMachineSnapshot, AnyStateMachine, AnyStateNode, AnyTransitionDefinition } from "xstate";
import type { ChartAction } from "../../../machine/chart.ts";
import { describeAction } from "../../../machine/labels.ts";
import type { Microstep } from "../../../machine/step.ts";
import { isTimerAction } from "../../../machine/xstate/builtins.ts";
import { activeNodesOf } from "../../../machine/xstate/configuration.ts";
import { ownTransitions } from "../../../machine/xstate/implementations.ts";
import {
  type ActiveNodes,
  type MicrostepOutline,
  outlineMicrostep,
} from "../../../machine/xstate/microstep-outline.ts";

/** A microstep in the chart's terms. Rows share it, so it must not be changed. */
export interface DescribedMicrostep {
  microstep: Microstep;
  actions: ChartAction[];
}

/** A description, with all that it follows from. */
interface KnownMicrostep {
  candidates: AnyTransitionDefinition[];
  from: AnyStateNode[];
  to: AnyStateNode[];
  status: string;
  /** `@xstate/react` replaces a running machine's. */
  implementations: unknown;
  described: DescribedMicrostep;
}

/** For each transition, this many of the ways in which it was taken are remembered: the latest. */
const MOST_KNOWN = 16;

const knownByTransition = new WeakMap<AnyTransitionDefinition, KnownMicrostep[]>();
const transitionIds = new WeakMap<AnyTransitionDefinition, string>();

function idOf(transition: AnyTransitionDefinition): string {
  if (!transitionIds.has(transition)) {
    for (const { id, definition } of ownTransitions(transition.source)) transitionIds.set(definition, id);
  }
  return transitionIds.get(transition) as string;
}

function haveSameItems(a: unknown[], b: unknown[]): boolean {
  if (a.length !== b.length) return false;
  for (let index = 0; index < a.length; index++) if (a[index] !== b[index]) return false;
  return true;
}

export function describeOutline(machine: AnyStateMachine, outline: MicrostepOutline): DescribedMicrostep {
  return {
    microstep: { transitions: outline.taken.map(idOf), entered: outline.entered.map(({ id }) => id) },
    actions: outline.actions.filter((action) => !isTimerAction(action)).map((each) => describeAction(machine, each)),
  };
}

/** An app takes the same few microsteps over and over, so each is worked out once. */
export function describeMicrostep(
  machine: AnyStateMachine,
  candidates: AnyTransitionDefinition[],
  from: ActiveNodes,
  snapshot: AnyMachineSnapshot,
): DescribedMicrostep {
  const { implementations } = machine;
  const { status } = snapshot;
  const to = activeNodesOf(snapshot);
  const known = knownByTransition.get(candidates[0]) ?? [];
  for (let index = 0; index < known.length; index++) {
    const each = known[index];
    if (each.status !== status || each.implementations !== implementations) continue;
    const isSamePlace = haveSameItems(each.from, from.active) && haveSameItems(each.to, to);
    if (isSamePlace && haveSameItems(each.candidates, candidates)) return each.described;
  }
  const described = describeOutline(machine, outlineMicrostep(candidates, from, snapshot));
  const dependsOnHistory = candidates.some(({ target }) => target?.some(({ type }) => type === "history"));
  if (!dependsOnHistory) {
    const latest = { candidates, from: from.active, to, status, implementations, described };
    knownByTransition.set(candidates[0], [latest, ...known.slice(0, MOST_KNOWN - 1)]);
  }
  return described;
}
