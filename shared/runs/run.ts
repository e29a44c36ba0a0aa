import type { Problem } from "../values/error.ts";
import type { StoredInput, StoredRow } from "./row.ts";
import type { Standing } from "./standing.ts";

/** How a run came to be. */
export type Origin = "run" | "fork" | "replay" | "continuation" | "subflow" | "what-if" | "simulation" | "import";

export interface Run {
  id: string;
  label: string | null;
  /** The workflow or machine file, relative to the project's root, with forward slashes. */
  workflow: string | null;
  status: string;
  rows: number;
  /** A branch starts at a frame or at a seq, and the other is null. A subflow has neither. */
  parent: { runId: string; frameNo: number | null; seq: number | null } | null;
  origin: Origin;
  /** An engine runs it and keeps its history: frames, attempts and approvals. */
  hasFrames: boolean;
  /** Its rows are the very events that a running machine took, so no source has to map them. */
  holdsEvents: boolean;
  /** It is a recording that keeps each actor's chart, and its state after each row. */
  hasStates: boolean;
  /** Which of the file's machines the run belongs to, where it is only one of them. */
  machine: string | null;
  /** A fork or a rewind that nobody has resumed, whatever its status says. */
  awaitsResume: "fork" | "rewind" | null;
  /** What a what-if changed, in a few words. */
  note: string | null;
  /** The error that the store recorded for the run. */
  error: Problem | null;
  /** What its engine has yet to finish. Absent without an engine, and where the run finished with nothing cut short. */
  standing?: Standing;
  createdAt: number;
  /** The latest of its start, its finish and its last signal. A heartbeat doesn't move it. */
  updatedAt: number;
  /** Opaque. Changes when the run's rows, status or standing do, and not for a heartbeat. */
  stamp: string;
}

/** Nothing more will come of it. A fork copies its parent's status, which says nothing until it is resumed. */
export function hasEnded({ status, awaitsResume }: Run): boolean {
  return awaitsResume === null && ["finished", "failed", "cancelled", "continued", "stopped", "ended"].includes(status);
}

/** Whether a person made up some of its rows, so that it never happened. */
export function isImagined({ origin }: Pick<Run, "origin">): boolean {
  return origin === "what-if" || origin === "simulation";
}

/** All that a fold needs besides the rows. A runtime may keep more here, for its own use. */
export interface RunRecord {
  run: Run;
  input: StoredInput;
  /** Output rows that have no place in the run's order. Their `seq` is -1. */
  unsequenced: StoredRow[];
  /** Where the run has states: what lies outside its rows, as the JSON of a `Recording`. */
  recording?: string;
  /** What was noted of the code that ran: the entry file's SHA-256, the import graph's, and where it lay. */
  recorded: { entryHash: string | null; graphHash: string | null; root: string | null } | null;
}

/** How today's files compare with the hashes in a run's record. */
export type CodeDrift = "same" | "entry" | "imports" | "unknown";

export interface Frame {
  frameNo: number;
  at: number;
  /** The top seq in the frame's snapshot; null where the snapshot is gone. */
  horizon: number | null;
  /** As `nodeId::iteration`. */
  mountedTaskIds: string[];
}

export interface Attempt {
  nodeId: string;
  iteration: number;
  attempt: number;
  state: string;
  startedAt: number;
  finishedAt: number | null;
  error: Problem | null;
}

export interface Approval {
  nodeId: string;
  iteration: number;
  status: "requested" | "approved" | "denied";
}

export interface Rewind {
  at: number;
  fromFrame: number;
  toFrame: number;
}

/** What the engine did around the rows. It is empty for a run without frames. */
export interface RunHistory {
  frames: Frame[];
  attempts: Attempt[];
  approvals: Approval[];
  /** Only those that succeeded. */
  rewinds: Rewind[];
}

/** What one frame's snapshot holds. After a retry it differs from today's rows. */
export interface FrameSnapshot {
  rows: StoredRow[];
  /** Each loop's iteration, by loop id. */
  iterations: Record<string, number>;
}
