import type { NewRow } from "../runs/row.ts";

/** A row that could come next, as it is offered to a person. */
export interface NextRow {
  label: string;
  description: string | null;
  kind: "event" | "resolve" | "reject" | "timer";
  /** Its payload is a sample to edit. */
  row: NewRow;
  /** The machine reads the payload whole, so that an empty sample doesn't mean that it needs none. */
  takesAnyField?: boolean;
}
