import type { AnyMachineSnapshot } from "xstate";
import type { Declaration } from "../../fold/cached-fold.ts";
import { type Configuration, type Cursor, snapshotOf } from "../../machine/xstate/configuration.ts";
import { FoldResult } from "../../replay/fold-result.ts";
import { FoldedTimeline } from "../../replay/folded-timeline.ts";
import { ReadLog } from "../../replay/read-log.ts";
import type { MountedTask, Render } from "../../replay/render.ts";
import type { Replay } from "../../replay/replay.ts";
import type { Workflow } from "../../replay/runtime.ts";
import { bareId } from "../../runs/node-id.ts";
import type { NewRow, OutputRow, Row } from "../../runs/row.ts";
import { RowLog } from "../../runs/row-log.ts";
import { type RowScope, RowWindow } from "../../runs/row-window.ts";
import { remembered } from "../../values/groups.ts";
import { advance, mapRow } from "../rehearse.ts";

/** The rows that a run would start from: its own up to a position, perhaps read back otherwise or with another input. */
export interface Past {
  position: number;
  rows?: Row[];
  input?: unknown;
}

/** What a render would mount, and the state that each of its machines would be in. */
export interface Sight {
  render: Render;
  machines: { timeline: FoldedTimeline; configuration: Configuration }[];
}

/** Adds rows to a run's past and renders its workflow over them. The replay is left as it was. */
export class LookAhead {
  readonly scope: RowScope;
  private readonly added: Row[] = [];
  private readonly results = new Map<string, FoldResult>();
  private before: Render | undefined;

  constructor(
    private readonly replay: Replay,
    private readonly past: Past,
  ) {
    const log = past.rows ? new RowLog(past.rows) : replay.scope.log.copyOf(past.position);
    this.scope = { ...replay.scope, log, input: "input" in past ? past.input : replay.scope.input };
    this.before = replay.renderAt(past.position);
  }

  add(row: NewRow): number {
    const placed = { ...row, seq: this.scope.log.top + 1, at: Date.now() };
    this.scope.log.append(placed);
    this.added.push(placed);
    return placed.seq;
  }

  /** For a task in a loop, its latest. */
  rowOf({ table, id, loops }: MountedTask): OutputRow | undefined {
    if (table === null) return undefined;
    const isOfTask = (row: Row): row is OutputRow =>
      row.kind === "output" && row.table === table && bareId(row.nodeId) === id;
    const upTo = this.replay.seqAt(this.past.position);
    // In nested loops it has another id in each round.
    const earlier = loops.length > 1 ? this.replay.rows.filter(isOfTask) : this.replay.scope.log.outputsOf(table, id);
    return this.added.findLast(isOfTask) ?? earlier.findLast(({ seq }) => seq <= upTo);
  }

  look(): Sight {
    const { record, program } = this.replay;
    const window = new RowWindow(this.scope);
    const machines = new Map<string, Sight["machines"][number]>();
    const request = { record, window, reads: new ReadLog(), before: this.before, end: { iterations: undefined } };
    const render = (program.workflow as Workflow).render(request, (declaration): AnyMachineSnapshot => {
      const known = this.replay.folded.get(declaration.id);
      const cursor = this.stepOn(known) ?? this.foldAll(window, declaration);
      const timeline = known ?? new FoldedTimeline(declaration, this.scope, undefined, this.resultOf(declaration));
      machines.set(declaration.id, { timeline, configuration: cursor.configuration });
      return snapshotOf(declaration.machine, cursor);
    });
    this.before = render;
    return { render, machines: [...machines.values()] };
  }

  /** Spares a long run a second fold. Undefined where the past may fold otherwise, or an added row fails. */
  private stepOn(timeline: FoldedTimeline | undefined): Cursor | undefined {
    const { past } = this;
    if (!timeline?.followsFromRows || past.rows || "input" in past) return undefined;
    const rehearsal = timeline.rehearsalAfter(past.position);
    const mappings = this.added.map((row) => mapRow(timeline.result, row));
    if (!rehearsal || mappings.some(({ hasFailed }) => hasFailed)) return undefined;
    const events = mappings.flatMap((mapping) => mapping.events);
    const { steps, cursor } = advance(rehearsal, events);
    const hasFailed = steps.length < events.length && cursor.configuration.status === "active";
    return hasFailed ? undefined : cursor;
  }

  private foldAll(window: RowWindow, declaration: Declaration): Cursor {
    const refusal = this.replay.program.workflow?.refusal(declaration);
    if (refusal) throw new Error(refusal.message);
    const result = this.resultOf(declaration).sync(window, declaration);
    const cursor = result.cursorAt(window.upTo);
    if (!cursor) throw result.failure;
    return cursor;
  }

  private resultOf({ id }: Declaration): FoldResult {
    return remembered(this.results, id, () => new FoldResult(this.replay.monitor));
  }
}
