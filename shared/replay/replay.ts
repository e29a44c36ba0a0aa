import type { AnyMachineSnapshot } from "xstate";
import { FoldbackError, messageOf, type Problem, problemOf } from "../error.ts";
import type { Declaration } from "../fold/cached-fold.ts";
import { snapshotOf } from "../fold/configuration.ts";
import { EVERY_SIGNAL } from "../fold/sources.ts";
import { refusal } from "../lint/lint.ts";
import { Decoder } from "../rows/decode.ts";
import type { OutputRow, Row } from "../rows/row.ts";
import { RowLog } from "../rows/row-log.ts";
import { type RowScope, RowWindow } from "../rows/row-window.ts";
import type { RunRecord } from "../rows/run.ts";
import { machinesOf } from "./discovery.ts";
import { Reading } from "./reading.ts";
import type { Folder, Render } from "./sandbox/render.ts";
import { WorkflowCtx } from "./sandbox/workflow-ctx.ts";
import { Track } from "./track.ts";
import type { Workflow } from "./workflow.ts";

/** Up to here, the workflow is rendered at every row. That is quadratic where the sources depend on the rows. */
const SHORT_RUN = 2000;
const MOST_SURVEYED_STATES = 100;

export interface RunError extends Problem {
  seq?: number;
}

/** A run's rows under today's workflow: every machine that it mounts, at every row. */
export class Replay {
  readonly decoder: Decoder;
  readonly scope: RowScope;
  readonly tracks = new Map<string, Track>();
  /** Why there can be no machine: the workflow didn't load, or the input is broken. */
  readonly problem: Problem | undefined;
  private readonly renders = new Map<number, Render>();
  /** The ctx that each machine which doesn't move was declared with, and its reads by then. */
  private readonly declaredWith = new Map<Track, { ctx: WorkflowCtx; reads: number }>();
  private readonly surveyed = new Set<unknown>();
  private settled = -1;

  constructor(
    public record: RunRecord,
    readonly workflow: Workflow | undefined,
    problem?: Problem,
    /** The same run as it was before its rows changed. Its folds are kept up to the first difference. */
    private readonly earlier = new Map<string, Reading>(),
  ) {
    const schemas = workflow?.smithers?.schemas;
    this.decoder = new Decoder(record, schemas?.tables);
    let input: unknown;
    this.problem = problem;
    try {
      input = this.decoder.input();
    } catch (error) {
      this.problem ??= { code: "INPUT_INVALID", message: `The run's input holds broken JSON: ${messageOf(error)}` };
    }
    const unsequenced = record.unsequenced.map((row) => this.decoder.row(row) as OutputRow);
    const { id: runId, actor } = record.run;
    this.scope = { runId, input, log: new RowLog(), tableOf: schemas?.tableOf, unsequenced, actor };
  }

  get rows(): Row[] {
    return this.scope.log.rows;
  }

  /** Too long to render at every row. */
  get long(): boolean {
    return Math.max(this.rows.length, this.record.run.rows) > SHORT_RUN;
  }

  seqAt(position: number): number {
    return position === 0 ? -1 : this.rows[position - 1].seq;
  }

  /** The position after the last row with at most that seq; without a seq, the end. */
  positionOf(seq: number | null | undefined): number {
    return seq === null || seq === undefined ? this.rows.length : this.scope.log.countUpTo(seq);
  }

  /** The same run with other rows, or another record. */
  with(rows: Iterable<Row>, record = this.record, reuse = false): Replay {
    const readings = new Map(reuse ? [...this.tracks].map(([id, track]) => [id, track.whole]) : []);
    const replay = new Replay(record, this.workflow, this.workflow ? undefined : this.problem, readings);
    for (const row of rows) replay.scope.log.append(row);
    return replay;
  }

  /** Brings the tracks up to the log's last row. */
  settle(): this {
    const end = this.rows.length;
    if (!this.workflow || this.problem || this.settled === end) return this;
    for (const [track, { ctx, reads }] of this.declaredWith) {
      track.whole.sync(new RowWindow(this.scope), track.declaration);
      if (ctx.reads === reads) continue;
      // A mapper has read the rows for itself, through the ctx of an earlier render.
      this.tracks.clear();
      this.declaredWith.clear();
      this.renders.clear();
      this.settled = -1;
      break;
    }
    if (!this.workflow.smithers || this.record.run.actor) this.mountWithoutRender(this.workflow);
    else if (this.long) this.render(end);
    else for (let position = this.settled + 1; position <= end; position++) this.render(position);
    this.settled = end;
    this.indexTracks();
    if (this.long) this.survey();
    return this;
  }

  /** Undefined for a machine that runs without a workflow. */
  renderAt(position: number): Render | undefined {
    if (!this.workflow?.smithers || this.record.run.actor || this.problem) return undefined;
    if (!this.long) return this.renders.get(position);
    const known = this.tracks.size;
    const render = this.render(position);
    if (this.tracks.size > known) this.indexTracks();
    return render;
  }

  /** A render that leaves the tracks alone, for rows or iterations other than the run's own. */
  renderOver(rows: Row[], iterations?: Record<string, number>): Render {
    const window = new RowWindow({ ...this.scope, log: new RowLog(rows) });
    return this.renderWith(window, iterations, (declaration) => {
      this.refuse(refusal(declaration.id, declaration.machine));
      const reading = this.earlier.get(`frame ${declaration.id}`) ?? new Reading();
      this.earlier.set(`frame ${declaration.id}`, reading);
      return snapshotAt(reading.sync(window, declaration), window.upTo);
    });
  }

  /** The first thing that would stop Smithers rendering this run. */
  error(): RunError | undefined {
    if (this.problem) return this.problem;
    const tracks = [...this.tracks.values()];
    const refused = tracks.find((track) => track.refusal)?.refusal;
    if (refused) return { code: refused.code, message: `Smithers refuses "${refused.machine}": ${refused.message}` };
    const [first] = tracks.flatMap((track) => track.failure ?? []).sort((a, b) => a.seq - b.seq);
    if (first) return { ...problemOf(first.error), seq: first.seq };
    let position = this.rows.length;
    const thrown = this.renders.get(position)?.error;
    if (thrown === undefined) return undefined;
    while (this.renders.get(position - 1)?.error !== undefined) position--;
    const { code, message } = problemOf(thrown, "WORKFLOW_RENDER_FAILED");
    return { code, message: `The workflow's render failed: ${message}`, seq: this.seqAt(position) };
  }

  private mountWithoutRender(workflow: Workflow): void {
    const { machine: wanted, actor } = this.record.run;
    const offered = wanted === null && !workflow.smithers ? workflow.defaults : machinesOf(workflow);
    const named = offered.filter(({ fold }) => fold.id === wanted);
    const alike = offered.filter(({ fold }) => wanted === null || fold.machine.id === wanted);
    for (const { fold } of named.length > 0 ? named : alike) {
      if (this.tracks.has(fold.id)) continue;
      const sources = (!actor && fold.events) || EVERY_SIGNAL;
      const input = actor ? this.scope.input : (fold.input ?? this.scope.input);
      this.addTrack({ id: fold.id, machine: fold.machine, input, sources }, false);
    }
    for (const track of this.tracks.values()) track.whole.sync(new RowWindow(this.scope), track.declaration);
  }

  /** Only Smithers refuses a machine. Anything else that we are shown, we fold. */
  private addTrack(declaration: Declaration, rendered: boolean): Track {
    const { id, machine } = declaration;
    const track = new Track(declaration, this.scope, rendered ? refusal(id, machine) : undefined, this.earlier.get(id));
    this.tracks.set(id, track);
    return track;
  }

  private render(position: number): Render {
    const seq = this.seqAt(position);
    if (this.long) {
      this.renders.delete(this.settled < this.rows.length ? this.settled : -1);
      for (const track of this.tracks.values()) track.forgetRenders();
    }
    const met: Track[] = [];
    let used: WorkflowCtx | undefined;
    const render = this.renderWith(new RowWindow(this.scope, seq), undefined, (declaration, ctx) => {
      used = ctx;
      let track = this.tracks.get(declaration.id);
      const isNew = track === undefined;
      track ??= this.addTrack(declaration, true);
      track.mountedAt.add(position);
      this.refuse(track.refusal);
      if (isNew && ctx.reads === 0) track.whole.sync(new RowWindow(this.scope), declaration);
      if (isNew && ctx.reads === 0) met.push(track);
      else if (isNew) track.moving = true;
      return snapshotAt(track.moving ? track.noteRender(position, declaration) : track.whole, seq);
    });
    for (const track of met) if (used) this.declaredWith.set(track, { ctx: used, reads: used.reads });
    if (!this.long || position === this.rows.length) this.renders.set(position, render);
    return render;
  }

  private renderWith(window: RowWindow, iterations: Record<string, number> | undefined, fold: Folder): Render {
    const { smithers, evaluated } = this.workflow as Workflow & { smithers: object };
    const isLonePayload = (table: string): boolean => smithers.schemas.isLonePayload(table);
    const ctx = new WorkflowCtx(window, { isLonePayload, iterations, patches: this.record.patches ?? {} });
    return evaluated.standIn.render(smithers, ctx, fold);
  }

  private refuse(finding: Track["refusal"]): void {
    if (finding) throw new FoldbackError(finding.code, finding.message);
  }

  private indexTracks(): void {
    for (const track of this.tracks.values()) {
      if (this.long) track.forgetRenders();
      if (track.moving) track.whole.sync(new RowWindow(this.scope), track.declaration);
      track.index();
    }
  }

  /** Looks for machines that mount late, at the first row of each distinct state. */
  private survey(): void {
    for (const track of this.tracks.values()) {
      track.configurations.slice(0, MOST_SURVEYED_STATES).forEach((configuration, place) => {
        if (this.surveyed.has(configuration)) return;
        this.surveyed.add(configuration);
        const position = track.places.cells.indexOf(place);
        if (position >= 0 && position <= this.rows.length) this.renderAt(position);
      });
    }
  }
}

function snapshotAt(reading: Reading, seq: number): AnyMachineSnapshot {
  const cursor = reading.cursorAt(seq);
  if (!cursor) throw reading.failure;
  return snapshotOf(reading.declaration.machine, cursor);
}
