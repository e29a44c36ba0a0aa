import type { AnyMachineSnapshot, AnyStateMachine, AnyTransitionDefinition } from "xstate";
import { describeAction } from "../../../machine/labels.ts";
import type { RowRecord } from "../../../machine/recording.ts";
import type { Microstep } from "../../../machine/step.ts";
import type { ActionRun } from "../../../machine/xstate/actor-hooks.ts";
import { isTimerAction } from "../../../machine/xstate/builtins.ts";
import { ownTransitions } from "../../../machine/xstate/implementations.ts";
import {
  type ActiveNodes,
  outlineEntry,
  outlineMicrostep,
  standingOf,
} from "../../../machine/xstate/microstep-outline.ts";

/** A very long step keeps this many microsteps, and this many actions. */
const MOST_KEPT = 500;

const transitionIds = new WeakMap<AnyTransitionDefinition, string>();

function idOf(transition: AnyTransitionDefinition): string {
  if (!transitionIds.has(transition)) {
    for (const { id, definition } of ownTransitions(transition.source)) transitionIds.set(definition, id);
  }
  return transitionIds.get(transition) as string;
}

function isCustom({ type }: ActionRun): boolean {
  return !type.startsWith("xstate.");
}

/** As the chart would label it. */
function labelOf({ type }: ActionRun): string {
  return /^(entry|exit|actions|\(anonymous\))$/.test(type) ? "inline action" : type;
}

/** What a machine did with one event, or at its start. */
export class StepTrace {
  private readonly reported: { candidates: AnyTransitionDefinition[]; to: AnyMachineSnapshot }[] = [];
  /** Custom actions only: XState tells of no `assign`. */
  private readonly reached: string[] = [];
  private readonly run: string[] = [];

  /** `from` is undefined at the start. */
  constructor(
    private readonly machine: AnyStateMachine,
    private readonly from?: AnyMachineSnapshot,
  ) {}

  microstep(candidates: AnyTransitionDefinition[], to: AnyMachineSnapshot): void {
    if (candidates.length > 0 && this.reported.length < MOST_KEPT) this.reported.push({ candidates, to });
  }

  reach(action: ActionRun): void {
    if (isCustom(action) && this.reached.length < MOST_KEPT) this.reached.push(labelOf(action));
  }

  begin(action: ActionRun): void {
    if (isCustom(action) && this.run.length < MOST_KEPT) this.run.push(labelOf(action));
  }

  /** A step that crashed took no transition, and of its actions only the custom ones left a trace. */
  summary({ status }: AnyMachineSnapshot): Pick<RowRecord, "microsteps" | "actions"> {
    const { microsteps, actions } = status === "error" ? { microsteps: [], actions: this.run } : this.outline(status);
    return { ...(microsteps.length > 0 && { microsteps }), ...(actions.length > 0 && { actions }) };
  }

  private outline(status: string): { microsteps: Microstep[]; actions: string[] } {
    const { from, reported, machine } = this;
    const entry = from ? undefined : outlineEntry(machine.root, status === "done" && reported.length === 0);
    let standing: ActiveNodes = from ? standingOf(from) : { active: entry?.entered ?? [], history: {} };
    const declared = entry?.actions ?? [];
    const microsteps = reported.map(({ candidates, to }, index) => {
      const { taken, entered, actions } = outlineMicrostep(candidates, standing, to);
      standing = standingOf(to);
      declared.push(...actions);
      const all = index === 0 && entry ? [...entry.entered, ...entered] : entered;
      return { transitions: taken.map(idOf), entered: all.map(({ id }) => id) };
    });
    return { microsteps, actions: this.labels(declared.filter((action) => !isTimerAction(action))) };
  }

  /** The declared actions, with the custom ones that an `enqueueActions` added after it. */
  private labels(declared: unknown[]): string[] {
    const described = declared.slice(0, MOST_KEPT).map((action) => describeAction(this.machine, action));
    const written = described.filter(({ builtin }) => builtin === null).map(({ label }) => label);
    const lastEnqueue = described.findLastIndex(({ builtin }) => builtin === "xstate.enqueueActions");
    const reached = this.reached.slice();
    return described.flatMap(({ label, builtin }, index) => {
      if (builtin === null) {
        written.shift();
        reached.shift();
      }
      if (builtin !== "xstate.enqueueActions") return label;
      const surplus = Math.max(0, reached.length - written.length);
      const next = index === lastEnqueue ? -1 : reached.indexOf(written[0]);
      return [label, ...reached.splice(0, next < 0 ? surplus : Math.min(next, surplus))];
    });
  }
}
