// The part of a machine's config that each fate comes from.
import { type ConfigPath, statePlace, transitionPlace } from "../../machine/config-path.ts";
import type { CodeLocation } from "../../machine/locate/code-location.ts";
import type { Locator } from "../../machine/locate/locator.ts";
import type { Step } from "../../machine/step.ts";
import type { Configuration } from "../../machine/xstate/configuration.ts";
import type { ActorStart } from "../../replay/actor-system.ts";
import type { MachineTimeline } from "../../replay/machine-timeline.ts";
import type { Replay } from "../../replay/replay.ts";
import { leavesOf, transitionsOf } from "../active-states.ts";
import { locatePlace } from "./breach.ts";

/** The state that the machine is in; of several, the first. */
export function placeOfState(timeline: MachineTimeline, configuration: Configuration | undefined): ConfigPath {
  const [leaf] = leavesOf(timeline, configuration?.active ?? []);
  return leaf ? statePlace(leaf) : [];
}

/** The first transition that the step took or was refused, or else the state that it met. */
export function placeOfStep(timeline: MachineTimeline, { taken, refused }: Step, from: Configuration): ConfigPath {
  const [transition] = transitionsOf(timeline, [...taken, ...refused]);
  return transition ? transitionPlace(timeline.chart, transition) : placeOfState(timeline, from);
}

/** For an actor that has no chart to point into: where its parent invokes it, or else the parent's machine. */
export function locateActor(replay: Replay, { parent, id }: ActorStart, locator?: Locator): CodeLocation | null {
  const timeline = parent === null ? undefined : replay.timelines.get(parent);
  if (!timeline || !locator) return null;
  for (const state of timeline.chart.states) {
    const index = state.invokes.findIndex((invoke) => invoke.id === id);
    if (index >= 0) return locatePlace(timeline, [...statePlace(state), "invoke", index], locator);
  }
  return locatePlace(timeline, [], locator);
}
