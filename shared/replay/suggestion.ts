import type { StateValue } from "xstate";
import type { Sentence } from "../values/sentence.ts";

/** Something that a person could do to a run. Its runtime knows the command, if there is one. */
export type Remedy =
  | { do: "resume" }
  | { do: "retry" | "answer" | "ask-again"; nodeId: string }
  | { do: "approve" | "deny"; nodeId: string }
  | { do: "resend"; seq: number }
  | { do: "signal"; signalName: string; correlationId: string | null };

/** Where a command takes the run, as far as that is known without running a task. */
export interface Prediction {
  /** By machine id. */
  states: Record<string, StateValue>;
  /** `fails` is the workflow's own choice, as after a denial. `breaks` is an error. */
  run: "goes-on" | "finishes" | "fails" | "breaks" | "strands";
  /** The mounted tasks that have yet to finish, in the workflow's order. */
  tasks: string[];
}

/** A command line with where it leads. Without either line, `outcome` says why there is none. Foldback never runs one. */
export interface Suggestion {
  /** What it does, such as "Approve". */
  title: string;
  /** Safe to run as it stands. */
  command?: string;
  /** A command with `<placeholders>` for what only a person can know. */
  template?: string;
  outcome: Sentence;
  /** Absent where it depends on the placeholders' values. */
  leadsTo?: Prediction;
}
