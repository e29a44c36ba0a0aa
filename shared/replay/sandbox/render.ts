import type { AnyMachineSnapshot } from "xstate";
import type { Declaration } from "../../fold/cached-fold.ts";
import type { WorkflowCtx } from "./workflow-ctx.ts";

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
  /** The name given to `<Workflow>`. */
  name: string | undefined;
  tasks: MountedTask[];
  machines: string[];
  /** It has a component that mounts tasks of its own, with ids that we can't know. */
  opaque: boolean;
  /** It read a loop's iteration. */
  readsIterations: boolean;
  error: unknown;
}

/** Answers the hook. */
export type Folder = (declaration: Declaration, ctx: WorkflowCtx) => AnyMachineSnapshot;

export interface MountedLoop {
  id: string;
  /** Its `until` holds. */
  ends: boolean;
  rounds: number;
  /** Each task that a round waits for. */
  tasks: Pick<MountedTask, "id" | "table">[];
}

/** A render in progress. */
export interface Pass {
  render: Render;
  ctx: WorkflowCtx;
  fold: Folder;
  loops: MountedLoop[];
}
