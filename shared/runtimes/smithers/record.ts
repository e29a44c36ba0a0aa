import type { RunRecord } from "../../runs/run.ts";

export type ColumnKind = "string" | "number" | "boolean" | "json";

/** Table, then column, to the kind that the store noted for it. */
export type ColumnKinds = Record<string, Record<string, ColumnKind>>;

/** What it takes to replay a run of Smithers, besides its rows and input. A copy in our own store keeps it. */
export interface SmithersNotes {
  columnKinds?: ColumnKinds;
  /** Postgres keeps a string in a JSON column unquoted, so there text that doesn't parse is that string. */
  bareStrings?: boolean;
  /** The name that `<Workflow>` was given. */
  workflowName?: string;
  /** The run's answers to `usePatched`, by patch id. */
  patches?: Record<string, boolean>;
}

export type SmithersRecord = RunRecord & SmithersNotes;

/** Whether Smithers wrote the run, or the run that it is a copy of. */
export function isFromSmithers({ run, input, columnKinds = {} }: SmithersRecord): boolean {
  return run.hasFrames || !("json" in input) || Object.keys(columnKinds).length > 0;
}
