import type { Recording, RowRecord } from "../../shared/machine/recording.ts";
import { checkSeq } from "../../shared/runs/check-seq.ts";
import type { OutputRow } from "../../shared/runs/row.ts";
import type { RowDecoder } from "../../shared/runs/row-decoder.ts";
import { RowLog } from "../../shared/runs/row-log.ts";
import { type RowScope, RowWindow } from "../../shared/runs/row-window.ts";
import type { RunRecord } from "../../shared/runs/run.ts";
import { decoderOf } from "../sources/own/decoder.ts";
import type { OwnStore, RunBookmark } from "../sources/own/store.ts";

/** The rows that have been read so far, and the way to decode more. */
interface DecodedRun {
  decoder: RowDecoder;
  scope: RowScope;
  /** In a recording, the only actor whose rows are folded. */
  root: string | undefined;
}

function startDecoding(record: RunRecord): DecodedRun {
  const decoder = decoderOf(record);
  const { opening = [] }: Partial<Recording> = JSON.parse(record.recording ?? "{}");
  const root = opening.find((note) => note.kind === "start");
  const scope: RowScope = {
    runId: record.run.id,
    input: decoder.input(),
    log: new RowLog(),
    unsequenced: record.unsequenced.map((row) => decoder.row(row) as OutputRow),
    holdsEvents: record.run.holdsEvents,
  };
  if (root?.restored) scope.unfoldable = { from: -1, reason: "its actor started from a snapshot" };
  return { decoder, scope, root: root?.actor };
}

function hasGap({ before = [] }: RowRecord): boolean {
  return before.some(({ kind }) => kind === "gap");
}

/** @internal The store behind each run, for `recordActor`. */
export const storeOf = new WeakMap<DurableRun, OwnStore>();

/** One run of a store. Seqs start at 0. */
export class DurableRun {
  readonly id: string;
  readonly #own: OwnStore;
  #decoded: DecodedRun | undefined;
  #bookmark: RunBookmark | undefined;

  /** @internal */
  constructor(own: OwnStore, id: string) {
    this.id = id;
    this.#own = own;
    storeOf.set(this, own);
  }

  /** Adds a signal, and gives its seq. */
  signal(name: string, payload: unknown = {}, options: { correlationId?: string | null } = {}): number {
    const { correlationId = null } = options;
    return this.#own.append(this.id, { kind: "signal", signalName: name, correlationId, payload });
  }

  /** Adds a task's output, and gives its seq. One for the same table, node and iteration is replaced in its place. */
  output(table: string, key: { nodeId: string; iteration?: number }, payload: unknown): number {
    return this.#own.append(this.id, {
      kind: "output",
      table,
      nodeId: key?.nodeId,
      iteration: key?.iteration ?? 0,
      payload,
    });
  }

  /**
   * The rows as they are now, other processes' included, or those up to the seq `at`: what `computeMachineState`
   * folds. Only rows that are new since the last call are read, and a result doesn't change afterwards. Of a
   * recording it has the root actor's rows.
   */
  ctx({ at }: { at?: number } = {}): RowWindow {
    const { bookmark, record, rows } = this.#own.readSince(this.id, this.#bookmark);
    if (record) this.#decoded = startDecoding(record);
    const { decoder, scope, root } = this.#decoded as DecodedRun;
    let last = record ? -1 : (this.#bookmark as RunBookmark).top;
    for (const row of rows) {
      const followsGap = row.seq > last + 1 && row.record !== undefined && hasGap(JSON.parse(row.record));
      if (followsGap) scope.unfoldable ??= { from: row.seq, reason: `rows were lost before row ${row.seq}` };
      last = row.seq;
      if (row.kind === "output" || row.actor === root) scope.log.append(decoder.row(row));
    }
    this.#bookmark = bookmark;
    if (at !== undefined) checkSeq("ctx's at", at, bookmark.top);
    return new RowWindow(scope, at ?? bookmark.top);
  }

  /** A new run with a copy of the rows up to the seq `at`. */
  fork(options: { at: number; label?: string }): DurableRun {
    return new DurableRun(this.#own, this.#own.fork(this.id, options?.at, options?.label));
  }

  /** Deletes the rows after `seq`; -1 deletes all. Their seqs are used again. */
  rewind(seq: number): void {
    this.#own.rewind(this.id, seq);
  }
}
