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
}

/** What one render of a workflow mounted. */
export interface Render {
  /** The name that the workflow gave itself. */
  name: string | undefined;
  tasks: MountedTask[];
  machines: string[];
  /** It has a component that mounts tasks of its own, with ids that we can't know. */
  opaque: boolean;
  /** It read a loop's iteration. */
  readsIterations: boolean;
  /** It looks past the run's last row, so it must be made again when another arrives. */
  awaitsRow?: boolean;
  error: unknown;
}

/** Gives a render the snapshot of a machine that it mounts. */
export type MachineFolder = (declaration: Declaration) => AnyMachineSnapshot;
