import { bareId, hasOuterLoops, type LoopRound, nodeIdIn, outerLoopsOf } from "../../runs/node-id.ts";
import type { OutputRow, Row } from "../../runs/row.ts";
import type { RowWindow } from "../../runs/row-window.ts";
import type { MountedLoop } from "./render-pass.ts";

/** What a render's `ctx` says of the loops. */
export interface Iterations {
  iteration: number;
  iterations: Record<string, number>;
}

interface Progress {
  round: number;
  /** Once a loop has ended, it stays so, whatever its `until` says later. */
  hasEnded: boolean;
}

const FIRST_ROUND: Progress = { round: 0, hasEnded: false };

export function isFromLoop(row: Row): row is OutputRow {
  return row.kind === "output" && (row.iteration > 0 || hasOuterLoops(row.nodeId));
}

/** The iterations that a frame's snapshot holds, with each nested loop's current round under its own id too. */
export function storedIterations(stored: Record<string, number>): Iterations {
  const iterations = { ...stored };
  for (const [id, round] of Object.entries(stored)) {
    if (outerLoopsOf(id).every(([loop, outer]) => stored[loop] === outer)) iterations[bareId(id)] = round;
  }
  const rounds = Object.values(stored);
  return { iteration: rounds.length === 1 ? rounds[0] : 0, iterations };
}

/** The round that each loop is in. Starting a round writes no row, so this is carried from render to render. */
export class LoopRounds {
  /** As the last render mounted them. Outer ones come before inner ones. */
  private loops: MountedLoop[] = [];
  private progress = new Map<string, Progress>();
  /** Smithers' own ids for loops that were given none, as the ids of nested rows tell them. */
  private names = new Map<string, string>();
  /** The last rounds of nested loops in earlier rounds of their outer ones, by their whole ids. */
  private earlier: LoopRound[] = [];
  /** The latest row of a loop that no render shows, such as one inside a component that we don't know. */
  private strayRow: OutputRow | undefined;

  /** A loop is known to `ctx` from the render after the one that first mounts it. */
  withLoops(loops: MountedLoop[], window: RowWindow): LoopRounds {
    const next = this.copy();
    next.loops = loops;
    for (const loop of loops) {
      const { round, hasEnded } = next.progressOf(loop);
      const endsNow = loop.ends && next.isComplete(loop, window);
      next.progress.set(loop.key, { round, hasEnded: hasEnded || endsNow });
    }
    return next;
  }

  /** What the engine does once nothing is left to run: each complete round gives way. Undefined if none is complete. */
  afterCompleteRounds(window: RowWindow): LoopRounds | undefined {
    const next = this.copy();
    let hasChanged = false;
    for (const loop of this.loops.toReversed()) {
      const { round, hasEnded } = next.progressOf(loop);
      if (hasEnded || !next.isComplete(loop, window)) continue;
      hasChanged = true;
      if (round + 1 < loop.rounds) next.enter(loop, round + 1);
      else next.progress.set(loop.key, { round, hasEnded: true });
    }
    return hasChanged ? next : undefined;
  }

  /** Whether that row of a mounted task belongs to the rounds as they are. */
  expects(row: OutputRow): boolean {
    const loop = this.loopOf(row);
    return !loop || this.isInRound(row, loop);
  }

  /** The rows have the last word on the rounds of the loops that wrote them. */
  afterRows(window: RowWindow): LoopRounds {
    const next = this.copy();
    const { log } = window.scope;
    const ofTasks = this.loops.flatMap(({ tasks }) => tasks.map(({ id, table }) => log.outputsOf(table ?? "", id)));
    const latest = [window.lastOf(log.rows, isFromLoop), ...ofTasks.map((rows) => window.lastOf(rows))];
    const rows = latest.filter((row) => row !== undefined) as OutputRow[];
    for (const row of rows.sort((a, b) => a.seq - b.seq)) next.follow(row);
    return next;
  }

  /** In the render that a task's row brings about, `iteration` is that row's. */
  iterationsAfter(row: Row | undefined): Iterations {
    const iterations: Record<string, number> = Object.fromEntries(outerLoopsOf(this.strayRow?.nodeId ?? ""));
    for (const [key, { round }] of this.progress) iterations[this.names.get(key) ?? key] = round;
    for (const [id, round] of [...this.earlier, ...this.loops.map((loop) => this.roundOf(loop))])
      iterations[id] = round;
    const iteration = row?.kind === "output" ? row.iteration : this.loneRound();
    const strayRound = this.strayRow?.iteration;
    if (strayRound === undefined) return { iteration, iterations };
    // We don't know that loop's id, so any other id gets its round.
    const roundOf = (_: object, id: string): number => (Object.hasOwn(iterations, id) ? iterations[id] : strayRound);
    return { iteration, iterations: new Proxy<Record<string, number>>(iterations, { get: roundOf }) };
  }

  /** Whether a frame's snapshot has some loop in a later round. */
  isBehind(stored: Record<string, number>): boolean {
    const { iterations } = this.iterationsAfter(undefined);
    return Object.entries(storedIterations(stored).iterations).some(([id, round]) => round > iterations[id]);
  }

  private loneRound(): number {
    if (!this.strayRow) return this.loops.length === 1 ? this.progressOf(this.loops[0]).round : 0;
    return this.loops.length === 0 && !hasOuterLoops(this.strayRow.nodeId) ? this.strayRow.iteration : 0;
  }

  private follow(row: OutputRow): void {
    const outerRounds = outerLoopsOf(row.nodeId);
    // Where a task's id changes with the round, the last render may not have shown it.
    const isCandidate = (loop: MountedLoop): boolean =>
      loop.outer.length === outerRounds.length && !this.progressOf(loop).hasEnded;
    const candidates = this.loops.filter(isCandidate);
    const loop = this.loopOf(row) ?? (candidates.length === 1 ? candidates[0] : undefined);
    if (!loop) {
      this.strayRow = row;
      return;
    }
    for (const [depth, outer] of loop.outer.entries()) {
      if (depth >= outerRounds.length) break;
      const [name, round] = outerRounds[depth];
      this.names.set(outer.key, name);
      this.enter(outer, round);
    }
    this.enter(loop, row.iteration);
  }

  /** In a new round, the loops inside it start again. */
  private enter(loop: MountedLoop, round: number): void {
    if (this.progressOf(loop).round === round) return;
    const innerRounds = this.innerLoopsOf(loop).map((inner) => this.roundOf(inner));
    if (innerRounds.length > 0) this.earlier = [...this.earlier, ...innerRounds];
    this.progress.set(loop.key, { round, hasEnded: false });
    for (const inner of this.innerLoopsOf(loop)) this.progress.set(inner.key, FIRST_ROUND);
  }

  private isComplete(loop: MountedLoop, window: RowWindow): boolean {
    const inner = this.innerLoopsOf(loop);
    const hasRow = ({ id, table }: MountedLoop["tasks"][number]): boolean => {
      const row = window.lastOf(window.scope.log.outputsOf(table ?? "", id));
      return row !== undefined && this.isInRound(row, loop);
    };
    const innerHaveEnded = inner.every((each) => each.ends || this.progressOf(each).hasEnded);
    return loop.tasks.length + inner.length > 0 && innerHaveEnded && loop.tasks.every(hasRow);
  }

  private isInRound({ nodeId, iteration }: OutputRow, loop: MountedLoop): boolean {
    const outerRounds = outerLoopsOf(nodeId);
    const isInOuterRounds = loop.outer.every(
      (outer, depth) => outerRounds[depth]?.[1] === this.progressOf(outer).round,
    );
    return isInOuterRounds && iteration === this.progressOf(loop).round;
  }

  private loopOf({ nodeId }: OutputRow): MountedLoop | undefined {
    return this.loops.find(({ tasks }) => tasks.some(({ id }) => id === bareId(nodeId)));
  }

  private innerLoopsOf(loop: MountedLoop): MountedLoop[] {
    return this.loops.filter(({ outer }) => outer.includes(loop));
  }

  /** Under the id that it has in the present rounds of its outer loops. */
  private roundOf(loop: MountedLoop): LoopRound {
    const outer = loop.outer.map((each): LoopRound => [this.nameOf(each), this.progressOf(each).round]);
    return [nodeIdIn(this.nameOf(loop), outer), this.progressOf(loop).round];
  }

  private nameOf({ key }: MountedLoop): string {
    return this.names.get(key) ?? key;
  }

  private progressOf({ key }: MountedLoop): Progress {
    return this.progress.get(key) ?? FIRST_ROUND;
  }

  private copy(): LoopRounds {
    const copy = new LoopRounds();
    copy.loops = this.loops;
    copy.progress = new Map(this.progress);
    copy.names = new Map(this.names);
    copy.earlier = this.earlier;
    copy.strayRow = this.strayRow;
    return copy;
  }
}
