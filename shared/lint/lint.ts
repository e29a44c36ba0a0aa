import type { AnyStateMachine } from "xstate";
import type { LintFinding } from "./finding.ts";
import { isPlainlyDurable } from "./plainly-durable.ts";
import { action } from "./rules/action.ts";
import { after } from "./rules/after.ts";
import { alwaysCycle } from "./rules/always-cycle.ts";
import { constantTaskId, refusedTaskId } from "./rules/constant-task-id.ts";
import { deadEnd } from "./rules/dead-end.ts";
import { hiddenTransition } from "./rules/hidden-transition.ts";
import { invoke } from "./rules/invoke.ts";
import { missingGuard } from "./rules/missing-guard.ts";
import { missingDelayOrActor } from "./rules/missing-implementation.ts";
import { spawn } from "./rules/spawn.ts";
import { unchangingTaskId } from "./rules/unchanging-task-id.ts";
import { unhandledError } from "./rules/unhandled-error.ts";
import { unhandledFinish } from "./rules/unhandled-finish.ts";
import { unreachable } from "./rules/unreachable.ts";
import { Subject, type TreeState } from "./subject.ts";

type Rule = (subject: Subject, state: TreeState) => LintFinding[];

// Smithers goes through the states in document order, and makes its checks of each in the order of these lists.
const REFUSALS: Rule[] = [refusedTaskId, invoke, after, action];
/** `isPlainlyDurable` must be false for any machine in which one of these finds something. */
const ERRORS: Rule[] = [constantTaskId, invoke, after, action, spawn];
/** These hold wherever a machine runs. */
const MISTAKES: Rule[] = [
  unreachable,
  deadEnd,
  unhandledFinish,
  alwaysCycle,
  hiddenTransition,
  missingGuard,
  missingDelayOrActor,
  unhandledError,
];
const WARNINGS: Rule[] = [unchangingTaskId, ...MISTAKES];

function apply(rules: Rule[], subject: Subject): LintFinding[] {
  return subject.states.flatMap((state) => rules.flatMap((rule) => rule(subject, state)));
}

/**
 * Every finding that a durable machine alone gives, errors first. Those that Smithers refuses come in the order in which it
 * meets them. Runs none of the user's code.
 */
export function lint(machineId: string, machine: AnyStateMachine): LintFinding[] {
  const subject = new Subject(machineId, machine);
  return [...apply(ERRORS, subject), ...apply(WARNINGS, subject)];
}

/** The findings of `lint` that also apply to a machine that XState itself runs. */
export function lintOrdinary(machineId: string, machine: AnyStateMachine): LintFinding[] {
  return apply(MISTAKES, new Subject(machineId, machine));
}

/** The errors of `lint`, without the cost of its warnings. */
export function lintErrors(machineId: string, machine: AnyStateMachine): LintFinding[] {
  return isPlainlyDurable(machine) ? [] : apply(ERRORS, new Subject(machineId, machine));
}

const refusals = new WeakMap<AnyStateMachine, LintFinding | undefined>();

/** The finding that Smithers throws when it mounts the machine, if any. Worked out once for each machine object. */
export function refusal(machineId: string, machine: AnyStateMachine): LintFinding | undefined {
  if (!refusals.has(machine)) refusals.set(machine, firstRefusal(new Subject(machineId, machine)));
  const finding = refusals.get(machine);
  return finding && { ...finding, machine: machineId };
}

function firstRefusal(subject: Subject): LintFinding | undefined {
  for (const state of subject.states) {
    const finding = REFUSALS.flatMap((rule) => rule(subject, state)).find(({ refused }) => refused);
    if (finding) return finding;
  }
  return undefined;
}
