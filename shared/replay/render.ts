import type { AnyMachineSnapshot } from "xstate";
import type { Declaration } from "../fold/cached-fold.ts";

export interface MountedTask {
  id: string;
  kind: "task" | "approval" | "wait" | "timer" | "human" | "subflow";
  /** The physical table that it writes. */
  table: string | null;
  /** For a wait: the signal, and whether it writes a tagged row and can time out. */
  event: string | null;
  tagged: boolean;
  timesOut: boolean;
  /** The ids of the loops around it, outermost first. */
  loops: string[];
  /** It is inside a component that we don't know, which may not mount it. */
  maybe: boolean;
  /** The sequences and parallel groups around it, outermost first. The tasks of one group share its object. */
  groups: { isParallel: boolean }[];
  handling: TaskHandling;
  /** What an agent or a person is asked, in a render that was made for that. An inert value leaves its mark in it. */
  prompt?: string;
}

/** The props that decide what the engine does with a task. */
export interface TaskHandling {
  isSkipped: boolean;
  /** The run goes on if it fails. */
  mayFail: boolean;
  /** In a `try` with a `catch`, or else run only after a failure, as a `catch` or a compensation is. */
  recovery: "caught" | "fallback" | null;
  /** For an approval: it lets a task run, and its row is that task's. */
  guardsWork: boolean;
  onDeny: string;
  onTimeout: string;
  correlationId: string | null;
  /** Of the innermost loop around it: whether its `until` holds, and the most rounds. */
  loop: { ends: boolean; rounds: number } | null;
}

/** What one render of a workflow mounted. */
export interface Render {
  /** The name that the workflow gave itself. */
  name: string | undefined;
  tasks: MountedTask[];
  /** `ends` says that its `until` holds, and `rounds` is its limit. */
  loops: { id: string; ends: boolean; rounds: number }[];
  machines: string[];
  /** It has a component that mounts tasks of its own, with ids that we can't know. */
  opaque: boolean;
  /** It hands over to a new run. */
  continues?: boolean;
  /** It read a loop's iteration. */
  readsIterations: boolean;
  /** It looks past the run's last row, so it must be made again when another arrives. */
  awaitsRow?: boolean;
  error: unknown;
}

/** Gives a render the snapshot of a machine that it mounts. */
export type MachineFolder = (declaration: Declaration) => AnyMachineSnapshot;
