import type { NewRow } from "../rows/row.ts";

/** Something that a person who simulates a machine can do now. */
export interface Move {
  label: string;
  description: string | null;
  kind: "event" | "resolve" | "reject" | "timer";
  /** Its payload is a sample to edit. */
  row: NewRow;
}
