import type { RunRecord } from "../../runs/run.ts";
import type { Container } from "../../values/entries.ts";

export type ColumnKind = "string" | "number" | "boolean" | "json";

/** Table, then column, to the kind that the store noted for it. */
export type ColumnKinds = Record<string, Record<string, ColumnKind>>;

/** What decides how the latest process of a run on Postgres saw its rows and input. */
export interface PostgresNotes {
  /** Each table's fields as that process read them, those of other workflows included. */
  fields: Record<string, string[]>;
  /** The tasks, as `nodeId::iteration`, whose rows it loaded at its start and did not read again. */
  loaded?: string[];
  /** The run is a fork that was never resumed: its first resume will load every row. */
  restored?: boolean;
  /** Set where the run may be from before a migration from SQLite. It is the input in the run's latest snapshot. */
  unconfirmedInput?: Container;
}

/** What a replay needs even where the rows are already decoded, as in a JSON Lines export. */
export interface ReplayNotes {
  /** The name that `<Workflow>` was given. */
  workflowName?: string;
  /** The run's answers to `usePatched`, by patch id. */
  patches?: Record<string, boolean>;
  /** The run's `ctx.auth`. */
  auth?: Container;
  /** The folder that the run's worktree paths start from. */
  rootDir?: string;
  /** Absent for a run that Smithers last ran on SQLite. */
  postgres?: PostgresNotes;
  /** Set in an export of a run that Smithers itself ran. */
  engine?: boolean;
}

/** What it takes to replay a run of Smithers, besides its rows and input. A copy in our own store keeps it. */
export interface SmithersNotes extends ReplayNotes {
  columnKinds?: ColumnKinds;
  /** Postgres keeps a string in a JSON column unquoted, so there text that doesn't parse is that string. */
  bareStrings?: boolean;
}

export type SmithersRecord = RunRecord & SmithersNotes;

/** The notes alone, out of anything that has them. */
export function replayNotesOf({ workflowName, patches, auth, rootDir, postgres, engine }: ReplayNotes): ReplayNotes {
  return { workflowName, patches, auth, rootDir, postgres, engine };
}

/** Whether Smithers ran these very rows, and so went on to render after the last. It ran no what-if. */
export function wasRunByEngine({ run, engine }: SmithersRecord): boolean {
  return run.hasFrames || (run.origin === "import" && engine === true);
}

/** Whether Smithers wrote the run, or the run that it is a copy of. */
export function isFromSmithers({ run, input, columnKinds = {} }: SmithersRecord): boolean {
  return run.hasFrames || !("json" in input) || Object.keys(columnKinds).length > 0;
}
