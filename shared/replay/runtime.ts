import type { Declaration } from "../fold/cached-fold.ts";
import type { LintFinding } from "../lint/finding.ts";
import type { RowDecoder } from "../runs/row-decoder.ts";
import type { RowWindow } from "../runs/row-window.ts";
import type { RunRecord } from "../runs/run.ts";
import type { RunReader } from "../runs/run-reader.ts";
import type { Edit } from "../runs/what-if.ts";
import type { ImportedFile } from "../sandbox/sandbox.ts";
import type { StandInMaker } from "../sandbox/stand-in.ts";
import type { Mask } from "../values/mask.ts";
import type { Schema } from "../values/schema.ts";
import type { Sentence } from "../values/sentence.ts";
import type { ActorSystem } from "./actor-system.ts";
import type { Definition } from "./definition.ts";
import type { Finding, FindingDraft } from "./finding.ts";
import type { LoadedFile } from "./loaded-file.ts";
import type { ReadLog } from "./read-log.ts";
import type { MachineFolder, Render } from "./render.ts";
import type { Replay } from "./replay.ts";
import type { Remedy, Suggestion } from "./suggestion.ts";

/** One way of running machines. It has only the parts that it needs, and the first runtime to answer wins. */
export interface Runtime {
  /** What a file gets when it imports this runtime's packages. */
  standIn?: StandInMaker;
  /** The machines that a file declares for this runtime, with their sources. */
  declaredMachines?(file: ImportedFile): Definition[];
  /** Undefined where the file has no workflow of this runtime. */
  workflowOf?(file: LoadedFile): Workflow | undefined;
  /** Undefined for another runtime's run. `file` is undefined where the run's file won't load. */
  programOf?(record: RunRecord, file: LoadedFile | undefined): Program | undefined;
}

/** What a runtime makes of one run. */
export interface Program {
  /** What runs it, for sentences. */
  engineName: string;
  decoder: RowDecoder;
  /** The machines that are there for the whole run. */
  machines(input: unknown): Declaration[];
  /** Mounts further machines, and tasks, depending on the rows. */
  workflow?: Workflow;
  /** Where the run has recorded states. Its machines then need no code. */
  system?(replay: Replay): ActorSystem;
  /** Whether its machines must be durable, so that the lint applies. */
  isLinted: boolean;
  /** How to add a machine, as the start of a sentence. */
  machineHint: Sentence;
  /** What only this runtime can tell about the run. */
  findings?(replay: Replay, facts: RunFacts): FindingDraft[];
  /** What the code is given besides rows and input. A shared file hides these paths, and the secrets in `values`. */
  setting?: { paths: string[]; values: unknown };
  /** Absent where no command can move the run. */
  commands?(replay: Replay, access: RunAccess): Promise<RunCommands>;
}

export interface RenderRequest {
  record: RunRecord;
  window: RowWindow;
  /** Hears of each look at something that changes with the rows. */
  reads: ReadLog;
  /** The latest render at an earlier row. */
  before?: Render;
  /** Present at the run's last row, with the loops' iterations if the rows are those of a frame. */
  end?: { iterations: Record<string, number> | undefined };
  /** The very iterations to render with. Otherwise they follow from `before` and the rows. */
  iterations?: Record<string, number>;
  /** Each task's prompt is made too. */
  withPrompts?: boolean;
}

/** Code that decides, from the rows so far, which machines and tasks are mounted. */
export interface Workflow {
  readonly tables: OutputTables;
  /** Never throws: what the user's code throws is the render's `error`. */
  render(request: RenderRequest, fold: MachineFolder): Render;
  /** Why the engine would not mount the machine. */
  refusal(declaration: Declaration): LintFinding | undefined;
  /** Every machine that a render can be made to mount, without a run. */
  machines(): Definition[];
  /** The warnings that only renders can show, those of the given runs included. */
  lint(definition: Definition, replays: Replay[]): LintFinding[];
}

/** The tables that a workflow's tasks write. The run's input is the table `input`. */
export interface OutputTables {
  /** The table that a source's target names. */
  tableOf(target: unknown): string | undefined;
  schemaOf(table: string): (Schema & { shape?: Record<string, unknown> }) | undefined;
}

/** Reads the project's other runs, such as a run's subflows and parents. */
export interface RunAccess {
  reader: RunReader;
  /** As the run is now. Undefined where it can't be read. */
  replay(run: string): Promise<Replay | undefined>;
  /** For the values and prompts that a check quotes. */
  mask?: Mask;
}

/** What findings and commands depend on, besides the run itself. */
export interface RunFacts {
  /** What an edit since the run last started does to it. Null where there is none, or none that could matter. */
  edit: Sentence | null;
  /** The findings of each subflow that it has not finished with, by run id. */
  subflows: Map<string, Finding[]>;
}

/** A what-if, as far as the real run could be made to follow it. */
export interface RecipeChange {
  edit: Edit;
  /** The payload that the user was given to edit. What is left of it is no value of theirs. */
  sample?: unknown;
}

/** A fork starts a new run from an earlier point. A rewind takes the run itself back there. */
export type WayBack = "fork" | "rewind";

/** Commands for the user to run on one run, each rehearsed. */
export interface RunCommands {
  /** What holds for every one of them. */
  caveat: Sentence | undefined;
  /** Undefined where the remedy doesn't apply to the run as it stands. */
  suggest(remedy: Remedy, facts: RunFacts): Promise<Suggestion | undefined>;
  /** How to go back to `seq` and, given a change, how to go on from there. The safest comes first. */
  recipes(seq: number, change?: RecipeChange): Promise<Suggestion[]>;
  /** One way back to `seq` and, where several frames hold that row, to the one named. */
  goBack(way: WayBack, seq: number, frameNo?: number): Promise<Suggestion>;
}
