import type { AnyMachineSnapshot } from "xstate";
import type { Declaration } from "../fold/cached-fold.ts";
import type { UserCodeMonitor } from "../fold/user-code-monitor.ts";
import type { LintFinding } from "../lint/finding.ts";
import type { OutputRow, Row, StoredRow } from "../runs/row.ts";
import { RowLog } from "../runs/row-log.ts";
import type { RowScope } from "../runs/row-window.ts";
import type { RunRecord } from "../runs/run.ts";
import type { CodeReads } from "../sandbox/code-reads.ts";
import { messageOf, type Problem, problemOf } from "../values/error.ts";
import type { DurabilityCode } from "../values/error-code.ts";
import type { ActorSystem } from "./actor-system.ts";
import { FoldResult } from "./fold-result.ts";
import { FoldedTimeline } from "./folded-timeline.ts";
import type { LoadedFile } from "./loaded-file.ts";
import type { MachineTimeline } from "./machine-timeline.ts";
import type { MountedTask, Render } from "./render.ts";
import type { RunError } from "./run-error.ts";
import type { Program } from "./runtime.ts";
import { WorkflowRenders } from "./workflow-renders.ts";

// A position is a number of rows: 0 is the start, and n is just after the nth row.

/** Up to here, the workflow is rendered at every row. */
const SHORT_RUN = 2000;

/** The code that a run is replayed under. */
export interface RunCode {
  program: Program;
  monitor: UserCodeMonitor;
  /** Undefined where it won't load, and `problem` then says why. */
  file: LoadedFile | undefined;
  problem?: Problem;
  reads: CodeReads;
}

/** A run's rows under today's code: every machine that it has, at every row. */
export class Replay {
  readonly program: Program;
  readonly file: LoadedFile | undefined;
  readonly monitor: UserCodeMonitor;
  readonly scope: RowScope;
  readonly timelines = new Map<string, MachineTimeline>();
  /** Those of the timelines whose states are folded from the rows. */
  readonly folded = new Map<string, FoldedTimeline>();
  /** Why there can be no machine: the file didn't load, or the input is broken. */
  readonly problem: Problem | undefined;
  readonly system: ActorSystem | undefined;
  /** Where the rows are those of a frame, the loops' iterations in that frame. */
  lastIterations: Record<string, number> | undefined;
  private readonly renders: WorkflowRenders | undefined;
  /** The last position that the timelines cover. */
  private settled = -1;

  constructor(
    public record: RunRecord,
    private readonly code: RunCode,
    /** The folds of the same run before its rows changed. They are kept up to the first difference. */
    private readonly earlierResults = new Map<string, FoldResult>(),
  ) {
    this.program = code.program;
    this.file = code.file;
    this.monitor = code.monitor;
    this.problem = this.program.system ? undefined : code.problem;
    const { decoder, workflow } = this.program;
    let input: unknown;
    try {
      input = decoder.input();
    } catch (error) {
      this.problem ??= { code: "INPUT_INVALID", message: `The run's input holds broken JSON: ${messageOf(error)}` };
    }
    const unsequenced = this.decode(record.unsequenced) as OutputRow[];
    this.scope = { runId: record.run.id, input, log: new RowLog(), tableOf: workflow?.tables.tableOf, unsequenced };
    if (workflow && !this.problem) this.renders = new WorkflowRenders(this, workflow);
    this.system = this.program.system?.(this);
  }

  get rows(): Row[] {
    return this.scope.log.rows;
  }

  /** Why the run's file didn't load. */
  get codeProblem(): Problem | undefined {
    return this.code.problem;
  }

  /** What its code has read of the project, whether or not it loaded. */
  get codeReads(): CodeReads {
    return this.code.reads;
  }

  /** Too long to render at every row. */
  get long(): boolean {
    return Math.max(this.rows.length, this.record.run.rows) > SHORT_RUN;
  }

  decode(rows: StoredRow[]): Row[] {
    return rows.map((row) => this.program.decoder.row(row));
  }

  /** `settle` then brings the timelines up to these rows. */
  append(rows: Row[]): void {
    for (const row of rows) this.scope.log.append(row);
  }

  seqAt(position: number): number {
    return this.scope.log.seqAt(position);
  }

  /** The position after the last row with at most that seq; without a seq, the end. */
  positionOf(seq: number | null | undefined): number {
    return seq === null || seq === undefined ? this.rows.length : this.scope.log.countUpTo(seq);
  }

  /** The machine whose fate a row shows: in a recording its receiver, and otherwise the one that is looked at. */
  takerOf(position: number, shown: MachineTimeline | undefined): MachineTimeline | undefined {
    const row = this.rows[position - 1];
    return this.system && row?.kind === "signal" ? this.timelines.get(row.actor ?? "") : shown;
  }

  /** The task's row as of that position; for a task in a loop, its latest. */
  rowOfTask(task: MountedTask, position: number): OutputRow | undefined {
    if (task.table === null) return undefined;
    const upTo = this.seqAt(position);
    return this.scope.log.outputsOf(task.table, task.id).findLast(({ seq }) => seq <= upTo);
  }

  /** The same run with other rows. With `takeFolds` it takes over this replay's folds, and this one is spent. */
  withRows(rows: Row[], { takeFolds = false } = {}): Replay {
    const taken = takeFolds ? [...this.folded.values()] : [];
    const replay = new Replay(this.record, this.code, new Map(taken.map(({ id, result }) => [id, result])));
    replay.append(rows);
    return replay;
  }

  /** Brings the timelines up to the last row. */
  settle(): this {
    const end = this.rows.length;
    if (this.problem || this.settled === end) return this;
    for (const declaration of this.program.machines(this.scope.input)) {
      const timeline = this.folded.get(declaration.id) ?? this.addTimeline(declaration, undefined);
      timeline.foldAllRows();
    }
    this.renders?.catchUp();
    this.system?.catchUp();
    for (const timeline of this.folded.values()) timeline.index();
    this.settled = end;
    return this;
  }

  addTimeline(declaration: Declaration, refusal: LintFinding | undefined): FoldedTimeline {
    const result = this.earlierResults.get(declaration.id) ?? new FoldResult(this.monitor);
    const timeline = new FoldedTimeline(declaration, this.scope, refusal, result);
    this.timelines.set(declaration.id, timeline);
    this.folded.set(declaration.id, timeline);
    return timeline;
  }

  /** Undefined for a run without a workflow. */
  renderAt(position: number): Render | undefined {
    return this.renders?.at(position);
  }

  /** A render that leaves the timelines alone, for rows, iterations or states (by machine) other than the run's own. */
  renderOver(rows: Row[], iterations?: Record<string, number>, forced?: Map<string, AnyMachineSnapshot>): Render {
    return (this.renders as WorkflowRenders).over(rows, { iterations }, forced);
  }

  /** A new render at that position, in which tasks have their prompts. */
  promptsAt(position: number): Render {
    return (this.renders as WorkflowRenders).promptsAt(position);
  }

  promptsOver(rows: Row[], iterations?: Record<string, number>): Render {
    return (this.renders as WorkflowRenders).over(rows, { iterations, withPrompts: true });
  }

  /**
   * Whether rows after those that it has could change nothing that is told of that position. They could mount another
   * machine, end a failure, or have frames that confirm a guess.
   */
  needsNoLaterRows(position: number): boolean {
    if (this.system) return true;
    if (this.error() || this.file?.host.guesses.names().length) return false;
    if (!this.renders) return true;
    return !this.renders.mayMountMore() && [...this.folded.values()].every((each) => each.isMountedAt(position));
  }

  /** The first thing that would stop the engine from rendering this run. */
  error(): RunError | undefined {
    if (this.problem) return this.problem;
    const timelines = [...this.timelines.values()];
    const refusal = timelines.find((timeline) => timeline.refusal)?.refusal;
    if (refusal) {
      const message = `${this.program.engineName} refuses "${refusal.machine}": ${refusal.message}`;
      return { code: refusal.code as DurabilityCode, message };
    }
    const failures = timelines.flatMap((timeline) => timeline.failure ?? []);
    const [first] = failures.sort((a, b) => a.seq - b.seq);
    return first ? { ...problemOf(first.error), seq: first.seq } : this.renderError();
  }

  private renderError(): RunError | undefined {
    const failure = this.renders?.failure();
    if (!failure) return undefined;
    const { code, message } = problemOf(failure.error, "WORKFLOW_RENDER_FAILED");
    return { code, message: `The workflow's render failed: ${message}`, seq: this.seqAt(failure.position) };
  }
}
