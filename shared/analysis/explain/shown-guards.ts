import { transitionPlace } from "../../machine/config-path.ts";
import type { Locator } from "../../machine/locate/locator.ts";
import type { Step } from "../../machine/step.ts";
import { writtenText } from "../../machine/written-text.ts";
import type { MachineTimeline } from "../../replay/machine-timeline.ts";
import { formatPath } from "../../values/entries.ts";
import type { Mask } from "../../values/mask.ts";
import { preview } from "../../values/preview.ts";
import { transitionsOf } from "../active-states.ts";
import { locateCallback, locatePlace } from "./breach.ts";
import type { GuardCall } from "./guard-trials.ts";
import type { GuardTrial } from "./verdict.ts";

interface GuardForm {
  mask: Mask;
  locator: Locator | undefined;
  guardText: "name" | "label";
}

const READ_WIDTH = 60;

/** The user's guards that a step called, and then XState's own that refused it. */
export function guardTrials(
  timeline: MachineTimeline,
  step: Step,
  calls: GuardCall[],
  { mask, locator, guardText }: GuardForm,
): GuardTrial[] {
  const users = calls.map(({ call, transition = null, passed, given, reads, moreReads }) => ({
    name: call.name ?? timeline.transitions.get(transition ?? "")?.guard?.[guardText] ?? "guard",
    transition,
    passed,
    code: timeline.machine ? writtenText(timeline.machine, call.functions[0]) : null,
    location: locateCallback(timeline, call, locator),
    reads: reads.map(({ path, value }) => ({
      path: formatPath(path),
      value: preview(mask(value, path, given), READ_WIDTH),
    })),
    moreReads,
  }));
  const builtIn = transitionsOf(timeline, step.refused)
    .filter(({ id }) => !users.some(({ transition }) => transition === id))
    .map((transition) => ({
      name: transition.guard?.[guardText] ?? "guard",
      transition: transition.id,
      passed: false,
      code: null,
      location: locatePlace(timeline, transitionPlace(timeline.chart, transition), locator),
      reads: [],
      moreReads: 0,
    }));
  return [...users, ...builtIn];
}
