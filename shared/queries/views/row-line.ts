import type { Fate } from "../../replay/fate.ts";

/** A row on one line. */
export interface RowLine {
  seq: number;
  kind: "signal" | "output" | "approval" | "timeout";
  name: string;
  /** In a recording: who took it, and who sent it unless it came from outside. The rest is about the first. */
  actor?: string;
  sender?: string;
  events: string;
  fate: Fate | null;
  /** For a move: the states that it led to. `brief` then has only what else changed. */
  destination: string | null;
  brief: string;
  /** Only where it is asked for, or there is no fate to tell. */
  payload?: string;
  /** The machine's state after it. */
  state: string;
  /** A callback broke a rule of the fold here. */
  breach: string | null;
}

/** Two rows that only their payloads tell apart. */
export function looksAlike(line: RowLine, other: RowLine | undefined): boolean {
  return other?.name === line.name && other.fate === line.fate && other.state === line.state;
}
