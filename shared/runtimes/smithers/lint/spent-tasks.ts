import type { AnyMachineSnapshot } from "xstate";
import type { FoldDefinition } from "../../../fold/define-fold.ts";
import type { LintFinding } from "../../../lint/finding.ts";
import { cycleOf } from "../../../lint/graph.ts";
import { reentryRoute } from "../../../lint/paths.ts";
import { warning } from "../../../lint/report.ts";
import { REPEATS } from "../../../lint/rules/unchanging-task-id.ts";
import { isWithin, Subject, type TreeState } from "../../../lint/subject.ts";
import { matchesDescriptor, stateName } from "../../../machine/chart.ts";
import type { MountedTask } from "../../../replay/render.ts";
import { deepEqual } from "../../../values/equal.ts";
import type { Probe } from "../discovery.ts";
import type { SmithersWorkflow } from "../workflow.ts";
import { TaskTrials } from "./task-trials.ts";

// Smithers runs a task once and ends a run that has nothing left to run. These rules find the two common ways in which
// a machine comes to wait for a task that is spent.

/** A state with the tasks that are mounted just while it is active, and one render there. */
interface TaskOwner {
  state: TreeState;
  tasks: MountedTask[];
  probe: Probe;
}

const idsOf = ({ render }: Pick<Probe, "render">): string[] => render.tasks.map(({ id }) => id);

/** The outermost state that has the task throughout, unless that is a region or the whole machine. */
function ownerOf(subject: Subject, probes: Probe[], probe: Probe, { id }: MountedTask): TreeState | undefined {
  const hasTaskThroughout = (state: TreeState): boolean =>
    probes.every((other) => !isWithin(subject.state(other.state), state) || idsOf(other).includes(id));
  const { lineage } = subject.state(probe.state);
  const parent = lineage.findIndex((state) => !hasTaskThroughout(state));
  return lineage[parent]?.type === "compound" ? lineage[parent - 1] : undefined;
}

function ownersOf(subject: Subject, probes: Probe[]): TaskOwner[] {
  const owners = new Map<TreeState, TaskOwner>();
  for (const probe of probes) {
    for (const task of probe.render.tasks) {
      const state = ownerOf(subject, probes, probe, task);
      if (state && !owners.has(state)) owners.set(state, { state, tasks: [], probe });
      const owner = state && owners.get(state);
      if (owner?.probe === probe) owner.tasks.push(task);
    }
  }
  return [...owners.values()];
}

/** A state's only task is a listener, and its signal changes the context, and neither the state nor the listener. */
function usedUpListener(subject: Subject, { state, tasks, probe }: TaskOwner, trials: TaskTrials): LintFinding[] {
  const [listener] = tasks;
  const isSoleListener = tasks.length === 1 && listener.kind === "wait" && listener.loops.length === 0;
  if (!isSoleListener || probe.readsRows) return [];
  const staysAfter = (next: AnyMachineSnapshot | undefined): boolean =>
    next?.status === "active" &&
    !deepEqual(next.context, probe.snapshot.context) &&
    deepEqual(idsOf(probe.renderAs(next)), idsOf(probe));
  const othersCanWait = probe.render.tasks.some((task) => task !== listener && task.kind !== "task");
  if (othersCanWait || !trials.eventsOf(listener).some((event) => staysAfter(trials.step(probe, event)))) return [];
  const message =
    `${stateName(state)} stays active after the signal ${listener.event}, but its only listener, "${listener.id}", ` +
    "takes one signal and is then finished. The run would end there.";
  const instead = "put the number of signals so far in the listener's id.";
  return [warning(subject.id, state, { code: "LISTENER_USED_UP", message, instead })];
}

/** A state on a cycle mounts only constant ids, and waits for one of them. The rules for `smithersTaskId` come first. */
function constantOnCycle(subject: Subject, { state, tasks, probe }: TaskOwner, trials: TaskTrials): LintFinding[] {
  if (state.taskId || tasks.some(({ loops }) => loops.length > 0)) return [];
  const route = reentryRoute(subject, state);
  if (!route || !trials.areConstant(probe, tasks)) return [];
  const handlers = subject.chart.transitions.filter(({ source }) => {
    return isWithin(subject.state(source), state) || state.lineage.includes(subject.state(source));
  });
  const awaited = tasks.find((task) => {
    // A listener is spent only where its own signal leads round the cycle.
    const transitions = task.kind === "wait" ? route.filter((step) => handlers.includes(step)) : handlers;
    return trials.eventsOf(task).some(({ type }) => transitions.some(({ event }) => matchesDescriptor(event, type)));
  });
  if (!awaited) return [];
  const message =
    `${stateName(state)} can be re-entered by ${route.at(-1)?.label}, but the workflow mounts the constant task id ` +
    `"${awaited.id}" there. The second visit would never run a task.`;
  return [warning(subject.id, state, { ...REPEATS, message, cycle: cycleOf(state.id, route) })];
}

export function lintSpentTasks(workflow: SmithersWorkflow, fold: FoldDefinition): LintFinding[] {
  const probes = workflow
    .discover()
    .probes.filter(({ machine, render }) => machine === fold.id && render.error === undefined);
  if (!probes.some(({ render }) => render.tasks.length > 0)) return [];
  const subject = new Subject(fold.id, fold.machine);
  const trials = new TaskTrials(workflow, fold);
  const owners = ownersOf(subject, probes).filter(({ probe }) => !probe.render.opaque && !probe.render.continues);
  return owners.flatMap((owner) => {
    const usedUp = usedUpListener(subject, owner, trials);
    return usedUp.length > 0 ? usedUp : constantOnCycle(subject, owner, trials);
  });
}
