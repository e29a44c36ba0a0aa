import type { MutationGuard } from "../../fold/mutation-guard.ts";
import type { MachineFolder, MountedTask, Render } from "../../replay/render.ts";
import type { WorkflowCtx } from "./workflow-ctx.ts";

export interface MountedLoop {
  id: string;
  /** Tells it from the render's other loops, even where the workflow gave it no id. */
  key: string;
  /** The loops around it, outermost first. */
  outer: MountedLoop[];
  /** Its `until` holds. */
  ends: boolean;
  rounds: number;
  /** Each task that a round waits for. */
  tasks: Pick<MountedTask, "id" | "table">[];
}

/** A render in progress. */
export interface RenderPass {
  render: Render;
  ctx: WorkflowCtx;
  fold: MachineFolder;
  loops: MountedLoop[];
  /** Holds the input and the contexts that the render has got. What it changes in them is undone after it. */
  lent: MutationGuard;
  /** The callback of `smithers()` has returned, and its components are being rendered. */
  isBuilt: boolean;
  /** Each task that has a prompt, with what gives its content. Absent unless prompts are wanted. */
  prompts: Map<MountedTask, () => unknown> | undefined;
}
