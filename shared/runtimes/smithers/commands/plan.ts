import type { Replay } from "../../../replay/replay.ts";
import type { RunAccess } from "../../../replay/runtime.ts";
import type { SignalKey } from "../../../runs/row.ts";
import type { Run } from "../../../runs/run.ts";
import type { RunSite } from "../../../runs/run-site.ts";
import type { NodeKey } from "../../../runs/standing.ts";
import type { HeldFrame } from "./held-frame.ts";

// A plan is both printed and rehearsed, so a command line and what we say of it can't drift apart.

/** JSON for a command to carry. */
export interface GivenJson {
  text: string;
  /** It has placeholders. */
  isTemplate: boolean;
  /** What to rehearse with: the value itself, or for a template, samples. */
  values: unknown[];
}

export type SendSignal = { do: "signal"; data: GivenJson } & Omit<SignalKey, "kind">;

/** What one call of `smithers` does. */
export type PlanAction =
  | { do: "resume" }
  | SendSignal
  | ({ do: "approve" | "deny"; by?: string | null; note?: string | null } & NodeKey)
  | ({ do: "answer"; data: GivenJson } & NodeKey)
  | ({ do: "retry" } & NodeKey);

export type PlanStart =
  | { from: "here" }
  | { from: "fork"; frame: HeldFrame; label: string; input: Record<string, unknown> }
  | { from: "rewind"; frame: HeldFrame };

export interface CommandPlan {
  start: PlanStart;
  actions: PlanAction[];
}

/** The run that commands are for, and all that they must fit. */
export interface CommandTarget {
  replay: Replay;
  access: RunAccess;
  site: RunSite;
  /** The run to resume: itself, or for a subflow, the outermost parent. */
  root: Run;
  /** For a subflow: the root's task that it runs under. */
  rootTask: NodeKey | undefined;
  isEdited: boolean;
}

export const RESUME: PlanAction = { do: "resume" };
