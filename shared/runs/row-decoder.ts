import { messageOf } from "../values/error.ts";
import type { Row, StoredOutput, StoredRow } from "./row.ts";
import type { RunRecord } from "./run.ts";

/** Turns what a store holds into what the run's code would be handed. */
export interface RowDecoder {
  /** Whether payloads can hold what JSON can't, such as a Date, and so are written with tags. */
  readonly tagged: boolean;
  /** Never throws: a row that can't be read is marked `broken`. */
  row(stored: StoredRow): Row;
  /** Throws where the stored input is broken. */
  input(): unknown;
  /** An output's payload as it would be read back after being stored. The run's input is the table `input`. */
  asStored(table: string, payload: unknown): unknown;
  /** The reverse: what a task returned, or the run was started with, for that to be read back. */
  asWritten(table: string, payload: unknown): unknown;
}

/** For rows that are stored as JSON text. A runtime with another form overrides a part of it. */
export class JsonDecoder implements RowDecoder {
  readonly tagged: boolean = false;

  constructor(protected readonly record: RunRecord) {}

  row(stored: StoredRow): Row {
    let payload: unknown;
    let broken: string | undefined;
    try {
      payload = "json" in stored ? this.parse(stored.json) : this.output(stored);
    } catch (error) {
      payload = "json" in stored ? stored.json : stored.cells;
      broken = messageOf(error);
    }
    const { seq, at } = stored;
    const row: Row =
      stored.kind === "signal"
        ? { seq, kind: "signal", signalName: stored.signalName, correlationId: stored.correlationId, payload, at }
        : { seq, kind: "output", table: stored.table, nodeId: stored.nodeId, iteration: stored.iteration, payload, at };
    if (broken !== undefined) row.broken = broken;
    if (stored.kind === "signal" && stored.actor !== undefined) {
      const { actor, sender, record } = stored;
      Object.assign(row, { actor, sender, record });
    }
    if (stored.hypothetical) row.hypothetical = true;
    return row;
  }

  input(): unknown {
    const { input } = this.record;
    if ("json" in input) return this.parse(input.json);
    return "cells" in input ? input.cells : input.fields;
  }

  asStored(_table: string, payload: unknown): unknown {
    return payload;
  }

  asWritten(_table: string, payload: unknown): unknown {
    return payload;
  }

  protected parse(json: string): unknown {
    return JSON.parse(json);
  }

  protected output({ cells }: StoredOutput): unknown {
    return cells;
  }
}
