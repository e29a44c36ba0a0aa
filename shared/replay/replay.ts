import type { Declaration } from "../fold/cached-fold.ts";
import type { UserCodeMonitor } from "../fold/user-code-monitor.ts";
import type { LintFinding } from "../lint/finding.ts";
import type { OutputRow, Row, StoredRow } from "../runs/row.ts";
import { RowLog } from "../runs/row-log.ts";
import { type RowScope, RowWindow } from "../runs/row-window.ts";
import type { RunRecord } from "../runs/run.ts";
import { FoldbackError, messageOf, type Problem, problemOf } from "../values/error.ts";
import type { DurabilityCode } from "../values/error-code.ts";
import { remembered } from "../values/groups.ts";
import { FoldResult } from "./fold-result.ts";
import type { LoadedFile } from "./loaded-file.ts";
import { MachineTimeline } from "./machine-timeline.ts";
import type { MountedTask, ReadCounter, Render } from "./render.ts";
import type { RunError } from "./run-error.ts";
import type { Program, Workflow } from "./runtime.ts";

// A position is a number of rows: 0 is the start, and n is just after the nth row.

/** Up to here, the workflow is rendered at every row. That is quadratic where the sources depend on the rows. */
const SHORT_RUN = 2000;
const MOST_SURVEYED_STATES = 100;

/** The code that a run is replayed under. */
export interface RunCode {
  program: Program;
  monitor: UserCodeMonitor;
  /** Undefined where it won't load, and `problem` then says why. */
  file: LoadedFile | undefined;
  problem?: Problem;
}

/** A run's rows under today's code: every machine that it has, at every row. */
export class Replay {
  readonly program: Program;
  readonly file: LoadedFile | undefined;
  readonly monitor: UserCodeMonitor;
  readonly scope: RowScope;
  readonly timelines = new Map<string, MachineTimeline>();
  /** Why there can be no machine: the file didn't load, or the input is broken. */
  readonly problem: Problem | undefined;
  private readonly renders = new Map<number, Render>();
  /** Lets us notice when a mapper reads rows through an old render's ctx, which makes its fold stale. */
  private readonly readsAtMount = new Map<MachineTimeline, { counter: ReadCounter; reads: number }>();
  /** The folds of `renderOver`, by machine id. */
  private readonly asideResults = new Map<string, FoldResult>();
  private readonly surveyed = new Set<unknown>();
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
    this.problem = code.problem;
    const { decoder, workflow } = this.program;
    let input: unknown;
    try {
      input = decoder.input();
    } catch (error) {
      this.problem ??= { code: "INPUT_INVALID", message: `The run's input holds broken JSON: ${messageOf(error)}` };
    }
    const unsequenced = this.decode(record.unsequenced) as OutputRow[];
    this.scope = { runId: record.run.id, input, log: new RowLog(), tableOf: workflow?.tables.tableOf, unsequenced };
  }

  get rows(): Row[] {
    return this.scope.log.rows;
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
    return position === 0 ? -1 : this.rows[position - 1].seq;
  }

  /** The position after the last row with at most that seq; without a seq, the end. */
  positionOf(seq: number | null | undefined): number {
    return seq === null || seq === undefined ? this.rows.length : this.scope.log.countUpTo(seq);
  }

  /** The task's row as of that position; for a task in a loop, its latest. */
  rowOfTask(task: MountedTask, position: number): OutputRow | undefined {
    if (task.table === null) return undefined;
    const upTo = this.seqAt(position);
    return this.scope.log.outputsOf(task.table, task.id).findLast(({ seq }) => seq <= upTo);
  }

  /** The same run with other rows. With `takeFolds` it takes over this replay's folds, and this one is spent. */
  withRows(rows: Row[], { takeFolds = false } = {}): Replay {
    const taken = takeFolds ? [...this.timelines.values()] : [];
    const replay = new Replay(this.record, this.code, new Map(taken.map(({ id, result }) => [id, result])));
    replay.append(rows);
    return replay;
  }

  /** Brings the timelines up to the last row. */
  settle(): this {
    const end = this.rows.length;
    if (this.problem || this.settled === end) return this;
    this.extendFixedFolds();
    this.foldStandingMachines();
    const { workflow } = this.program;
    if (workflow) {
      const first = this.long ? end : this.settled + 1;
      for (let position = first; position <= end; position++) this.render(workflow, position);
    }
    this.settled = end;
    this.indexTimelines();
    if (this.long) this.findLateMounts();
    return this;
  }

  /** Undefined for a run without a workflow. */
  renderAt(position: number): Render | undefined {
    const { workflow } = this.program;
    if (!workflow || this.problem) return undefined;
    if (!this.long) return this.renders.get(position);
    const known = this.timelines.size;
    const render = this.render(workflow, position);
    if (this.timelines.size > known) this.indexTimelines();
    return render;
  }

  /** A render that leaves the timelines alone, for rows or iterations other than the run's own. */
  renderOver(rows: Row[], iterations?: Record<string, number>): Render {
    const workflow = this.program.workflow as Workflow;
    const window = new RowWindow({ ...this.scope, log: new RowLog(rows) });
    return workflow.render({ record: this.record, window, iterations }, (declaration) => {
      throwRefusal(workflow.refusal(declaration));
      const result = remembered(this.asideResults, declaration.id, () => new FoldResult(this.monitor));
      return result.sync(window, declaration).snapshotAt(window.upTo);
    });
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

  /** The last render's error, at the row from which every render has failed. */
  private renderError(): RunError | undefined {
    let position = this.rows.length;
    const thrown = this.renders.get(position)?.error;
    if (thrown === undefined) return undefined;
    while (this.renders.get(position - 1)?.error !== undefined) position--;
    const { code, message } = problemOf(thrown, "WORKFLOW_RENDER_FAILED");
    return { code, message: `The workflow's render failed: ${message}`, seq: this.seqAt(position) };
  }

  /** Folds the new rows into each mounted machine whose declaration doesn't depend on the rows. */
  private extendFixedFolds(): void {
    for (const [timeline, { counter, reads }] of this.readsAtMount) {
      timeline.foldAllRows();
      if (counter.reads === reads) continue;
      // A mapper has read the rows for itself, through the ctx of an earlier render. Everything starts again.
      this.timelines.clear();
      this.readsAtMount.clear();
      this.renders.clear();
      this.settled = -1;
      return;
    }
  }

  private foldStandingMachines(): void {
    for (const declaration of this.program.machines(this.scope.input)) {
      const timeline = this.timelines.get(declaration.id) ?? this.addTimeline(declaration, undefined);
      timeline.foldAllRows();
    }
  }

  private addTimeline(declaration: Declaration, refusal: LintFinding | undefined): MachineTimeline {
    const result = this.earlierResults.get(declaration.id) ?? new FoldResult(this.monitor);
    const timeline = new MachineTimeline(declaration, this.scope, refusal, result);
    this.timelines.set(declaration.id, timeline);
    return timeline;
  }

  private render(workflow: Workflow, position: number): Render {
    const seq = this.seqAt(position);
    if (this.long) this.forgetRenders();
    const firstMounted = new Map<MachineTimeline, ReadCounter>();
    const window = new RowWindow(this.scope, seq);
    const render = workflow.render({ record: this.record, window }, (declaration, counter) => {
      const known = this.timelines.get(declaration.id);
      const timeline = known ?? this.addTimeline(declaration, workflow.refusal(declaration));
      timeline.mountedAt.add(position);
      throwRefusal(timeline.refusal);
      if (!known) {
        if (counter.reads === 0) timeline.foldAllRows();
        // A mapper may have read rows just now.
        timeline.dependsOnRows = counter.reads > 0;
        if (!timeline.dependsOnRows) firstMounted.set(timeline, counter);
      }
      const result = timeline.dependsOnRows ? timeline.noteRender(position, declaration) : timeline.result;
      return result.snapshotAt(seq);
    });
    for (const [timeline, counter] of firstMounted) this.readsAtMount.set(timeline, { counter, reads: counter.reads });
    if (!this.long || position === this.rows.length) this.renders.set(position, render);
    return render;
  }

  /** A long run keeps only the render at its last row. */
  private forgetRenders(): void {
    if (this.settled < this.rows.length) this.renders.delete(this.settled);
    for (const timeline of this.timelines.values()) timeline.forgetRenders();
  }

  private indexTimelines(): void {
    for (const timeline of this.timelines.values()) {
      if (this.long) timeline.forgetRenders();
      if (timeline.dependsOnRows) timeline.foldAllRows();
      timeline.index();
    }
  }

  /** Renders at the first row of each distinct state, where a machine that mounts late would appear. */
  private findLateMounts(): void {
    for (const timeline of this.timelines.values()) {
      for (const [number, configuration] of timeline.configurations.slice(0, MOST_SURVEYED_STATES).entries()) {
        if (this.surveyed.has(configuration)) continue;
        this.surveyed.add(configuration);
        const position = timeline.configurationNumbers.cells.indexOf(number);
        if (position >= 0 && position <= this.rows.length) this.renderAt(position);
      }
    }
  }
}

function throwRefusal(refusal: LintFinding | undefined): void {
  if (refusal) throw new FoldbackError(refusal.code as DurabilityCode, refusal.message);
}
