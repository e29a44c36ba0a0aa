import type { AnyMachineSnapshot, AnyStateMachine, AnyTransitionDefinition } from "xstate";
import type { ChartAction } from "../../../machine/chart.ts";
import type { RowRecord } from "../../../machine/recording.ts";
import type { Microstep } from "../../../machine/step.ts";
import type { ActionRun } from "../../../machine/xstate/actor-hooks.ts";
import { type ActiveNodes, outlineEntry, standingOf } from "../../../machine/xstate/microstep-outline.ts";
import { describeMicrostep, describeOutline } from "./described-microstep.ts";

/** A very long step keeps this many microsteps, and this many actions. */
const MOST_KEPT = 500;

function isEnqueue({ builtin }: ChartAction): boolean {
  return builtin === "xstate.enqueueActions";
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

  /** Adds the microsteps and the actions to the record of the step that ended in this snapshot. */
  addTo(record: Pick<RowRecord, "microsteps" | "actions">, { status }: AnyMachineSnapshot): void {
    // A step that crashed took no transition, and of its actions only the custom ones left a trace.
    if (status === "error") {
      if (this.run.length > 0) record.actions = this.run;
      return;
    }
    const { from, reported, machine } = this;
    const entry = from ? undefined : outlineEntry(machine.root, status === "done" && reported.length === 0);
    const start = entry && describeOutline(machine, entry);
    let standing: ActiveNodes = from ? standingOf(from) : { active: entry?.entered ?? [], history: {} };
    let declared = start?.actions ?? [];
    const microsteps: Microstep[] = [];
    for (let index = 0; index < reported.length; index++) {
      const { candidates, to } = reported[index];
      const { microstep, actions } = describeMicrostep(machine, candidates, standing, to);
      standing = standingOf(to);
      if (declared.length < MOST_KEPT) declared = declared.length > 0 ? declared.concat(actions) : actions;
      const alsoEntered = index === 0 ? start?.microstep.entered : undefined;
      microsteps.push(alsoEntered ? { ...microstep, entered: [...alsoEntered, ...microstep.entered] } : microstep);
    }
    if (microsteps.length > 0) record.microsteps = microsteps;
    if (declared.length > 0) record.actions = this.labels(declared.slice(0, MOST_KEPT));
  }

  /** The declared actions, with the custom ones that an `enqueueActions` added after it. */
  private labels(described: ChartAction[]): string[] {
    if (!described.some(isEnqueue)) return described.map(({ label }) => label);
    const written = described.filter(({ builtin }) => builtin === null).map(({ label }) => label);
    const lastEnqueue = described.findLastIndex(isEnqueue);
    const reached = this.reached.slice();
    return described.flatMap((action, index) => {
      const { label, builtin } = action;
      if (builtin === null) {
        written.shift();
        reached.shift();
      }
      if (!isEnqueue(action)) return label;
      const surplus = Math.max(0, reached.length - written.length);
      const next = index === lastEnqueue ? -1 : reached.indexOf(written[0]);
      return [label, ...reached.splice(0, next < 0 ? surplus : Math.min(next, surplus))];
    });
  }
}
