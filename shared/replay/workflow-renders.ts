import type { AnyMachineSnapshot } from "xstate";
import type { Declaration } from "../fold/cached-fold.ts";
import { FoldError } from "../fold/fold-error.ts";
import type { LintFinding } from "../lint/finding.ts";
import type { Row } from "../runs/row.ts";
import { RowLog } from "../runs/row-log.ts";
import { RowWindow } from "../runs/row-window.ts";
import { FoldbackError } from "../values/error.ts";
import type { DurabilityCode } from "../values/error-code.ts";
import { remembered } from "../values/groups.ts";
import { countUpTo } from "../values/sorted.ts";
import { FoldResult } from "./fold-result.ts";
import type { FoldedTimeline } from "./folded-timeline.ts";
import { nextRowRead, nextSnapshotChange, type WatchedMachine } from "./next-change.ts";
import { ReadLog } from "./read-log.ts";
import type { Render } from "./render.ts";
import type { Replay } from "./replay.ts";
import type { RenderRequest, Workflow } from "./runtime.ts";

type RenderOptions = Pick<RenderRequest, "iterations" | "withPrompts">;

/**
 * Renders a workflow along a run, and tells the timelines what each render declared.
 * A long run is rendered only at the rows that could change a declaration, which gives the same states.
 */
export class WorkflowRenders {
  /** The positions that were rendered, ascending, and their renders. */
  private readonly positions: number[] = [];
  private readonly renders: Render[] = [];
  /** Those of the last render. */
  private reads = new ReadLog();
  /** Each machine that is folded once for the whole run, with the reads of the render that made its mappers. */
  private readonly fixed = new Map<FoldedTimeline, ReadLog>();
  private readonly renderedStates = new Map<string, Set<string | undefined>>();
  /** Folds that are no part of a timeline, by machine id. */
  private readonly asideResults = new Map<string, FoldResult>();
  /** A mapper reads rows for itself, so no row can be skipped. */
  private rendersEveryRow = false;
  /** A read after the last machine turned out to matter, so all of them are followed. */
  private followsEveryRead = false;
  /** Rows were skipped that a read after the last machine may have seen. */
  private hasSkippedReads = false;

  constructor(
    private readonly replay: Replay,
    private readonly workflow: Workflow,
  ) {}

  /** Brings the timelines up to the last row. */
  catchUp(): void {
    this.extendFixedFolds();
    if (this.renders.at(-1)?.awaitsRow) this.renderAgainFrom(this.position);
    while (this.position < this.replay.rows.length) this.renderNext();
  }

  at(position: number): Render {
    const index = countUpTo(this.positions, position) - 1;
    if (this.positions[index] === position) return this.renders[index];
    const render = this.look(position, this.renderBefore(position));
    if (!render.machines.some((id) => !this.replay.folded.has(id)) || !this.followEveryRead()) return render;
    this.catchUp();
    for (const timeline of this.replay.folded.values()) timeline.index();
    return this.at(position);
  }

  promptsAt(position: number): Render {
    return this.look(position, this.renderBefore(position), { withPrompts: true });
  }

  /** A render that leaves the timelines alone, for rows or iterations other than the run's own. */
  over(rows: Row[], options: RenderOptions, forced?: Map<string, AnyMachineSnapshot>): Render {
    const { scope, record } = this.replay;
    const window = new RowWindow({ ...scope, log: new RowLog(rows) });
    const request = { record, window, reads: new ReadLog(), ...options };
    return this.workflow.render(
      request,
      (declaration) => forced?.get(declaration.id) ?? this.foldAside(window, declaration),
    );
  }

  /** What the last render threw, and the position from which every render has failed. */
  failure(): { error: unknown; position: number } | undefined {
    const error = this.renders.at(-1)?.error;
    if (error === undefined) return undefined;
    const lastSound = this.renders.findLastIndex((render) => render.error === undefined);
    return { error, position: this.positions[lastSound + 1] };
  }

  /** The last position that was rendered, or -1. */
  private get position(): number {
    return this.positions.at(-1) ?? -1;
  }

  /** The machines that the last render mounted. */
  private get mounted(): FoldedTimeline[] {
    return [...this.replay.folded.values()].filter((timeline) => timeline.isMountedAt(this.position));
  }

  private extendFixedFolds(): void {
    for (const [timeline, reads] of this.fixed) {
      const { count } = reads;
      timeline.foldAllRows();
      if (reads.count === count) continue;
      // A mapper has read the rows for itself, through the ctx of the first render.
      this.fixed.delete(timeline);
      timeline.dependOnRows();
      this.forgetFrom(0);
    }
  }

  private renderNext(): void {
    const canSkip = this.replay.long && this.position >= 0 && !this.rendersEveryRow;
    const position = canSkip ? this.nextChange() : this.position + 1;
    for (const timeline of this.mounted) timeline.stayMountedTo(position - 1);
    const known = this.replay.folded.size;
    const { error } = this.render(position);
    const hasNews = this.replay.folded.size > known || (error !== undefined && !(error instanceof FoldError));
    // Either may have been so at a row that was skipped.
    if (hasNews) this.followEveryRead();
  }

  /** The next position at which a render could declare something else, or else the last position. */
  private nextChange(): number {
    const { rows } = this.replay;
    const { mounted, position, reads } = this;
    const followed = this.mayMountMore() || this.followsEveryRead ? reads.all : reads.decisive;
    const limit = nextRowRead(rows, position, followed.rows);
    if (limit === position + 1) return limit;

    const { count } = reads;
    const watched = mounted
      .filter(({ refusal }) => !refusal)
      .map((timeline): WatchedMachine => {
        const result = timeline.foldAhead(limit - 1);
        return {
          outcomeAt: (at) => result.outcomeAt(this.replay.seqAt(at)),
          reads: followed.snapshots.filter(({ machine }) => machine === timeline.id),
          rendered: this.statesRenderedOf(timeline),
        };
      });
    this.rendersEveryRow = reads.count > count;
    if (this.rendersEveryRow) return position + 1;
    this.hasSkippedReads ||= followed !== reads.all;
    return nextSnapshotChange(watched, position, limit);
  }

  /** Whether the file has a machine that isn't mounted, or could mount one under another id. */
  mayMountMore(): boolean {
    const { folded, file } = this.replay;
    const { mounted } = this;
    if (mounted.length < folded.size) return true;
    if (!file) return false;
    const configs = mounted.map(({ declaration }) => declaration.machine.config);
    const hasOtherMachine = file.definitions.some(({ fold }) => !configs.includes(fold.machine.config));
    return hasOtherMachine || file.host.mountIds.some((id) => id === null || !folded.has(id));
  }

  /** Starts again where rows were skipped too freely, and says whether it did. */
  private followEveryRead(): boolean {
    if (!this.hasSkippedReads) return false;
    this.followsEveryRead = true;
    this.hasSkippedReads = false;
    this.forgetFrom(0);
    return true;
  }

  private forgetFrom(position: number): void {
    this.positions.length = countUpTo(this.positions, position - 1);
    this.renders.length = this.positions.length;
    for (const timeline of this.replay.folded.values()) timeline.forgetFrom(position);
  }

  private renderAgainFrom(position: number): void {
    this.forgetFrom(position);
    this.render(position);
  }

  private render(position: number): Render {
    const { record, scope, folded, rows, lastIterations } = this.replay;
    const window = new RowWindow(scope, this.replay.seqAt(position));
    const before = this.renderBefore(position);
    const reads = new ReadLog();
    const end = position === rows.length ? { iterations: lastIterations } : undefined;
    const render = this.workflow.render({ record, window, reads, before, end }, (declaration) => {
      const timeline = folded.get(declaration.id) ?? this.addTimeline(declaration, reads);
      throwRefusal(timeline.refusal);
      const result = timeline.declareAt(position, declaration);
      reads.decide();
      return result.snapshotAt(window.upTo);
    });
    for (const id of new Set(render.machines)) {
      const timeline = folded.get(id) as FoldedTimeline;
      timeline.mountAt(position);
      if (!timeline.refusal) this.statesRenderedOf(timeline).add(timeline.outcomeAt(position).configuration?.key);
    }
    this.positions.push(position);
    this.renders.push(render);
    this.reads = reads;
    return render;
  }

  /** A declaration that no read came before is the same in every render, so one fold serves the whole run. */
  private addTimeline(declaration: Declaration, reads: ReadLog): FoldedTimeline {
    const timeline = this.replay.addTimeline(declaration, this.workflow.refusal(declaration));
    if (timeline.refusal) return timeline;
    if (reads.count === 0) timeline.foldAllRows();
    // A mapper may have read rows just now.
    if (reads.count === 0) this.fixed.set(timeline, reads);
    else timeline.dependOnRows();
    return timeline;
  }

  /** The render to carry on from. Where loops may have moved in skipped rows, that is one at the row just before. */
  private renderBefore(position: number): Render | undefined {
    const index = countUpTo(this.positions, position - 1) - 1;
    const render: Render | undefined = this.renders[index];
    const hasLoops = render?.tasks.some(({ loops }) => loops.length > 0);
    return hasLoops && this.positions[index] < position - 1 ? this.look(position - 1, render) : render;
  }

  /** Renders at a row that was skipped, with the states that the timelines have for it. */
  private look(position: number, before: Render | undefined, options?: RenderOptions): Render {
    const { record, scope, folded } = this.replay;
    const window = new RowWindow(scope, this.replay.seqAt(position));
    return this.workflow.render({ record, window, reads: new ReadLog(), before, ...options }, (declaration) => {
      const timeline = folded.get(declaration.id);
      if (!timeline?.isMountedAt(position) || timeline.refusal) return this.foldAside(window, declaration);
      return timeline.resultAt(position).snapshotAt(window.upTo);
    });
  }

  private foldAside(window: RowWindow, declaration: Declaration): AnyMachineSnapshot {
    throwRefusal(this.workflow.refusal(declaration));
    const result = remembered(this.asideResults, declaration.id, () => new FoldResult(this.replay.monitor));
    return result.sync(window, declaration).snapshotAt(window.upTo);
  }

  private statesRenderedOf({ id }: FoldedTimeline): Set<string | undefined> {
    return remembered(this.renderedStates, id, () => new Set());
  }
}

function throwRefusal(refusal: LintFinding | undefined): void {
  if (refusal) throw new FoldbackError(refusal.code as DurabilityCode, refusal.message);
}
