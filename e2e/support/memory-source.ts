import { runNotFound } from "../../shared/runs/run-not-found.ts";
import type { RunReader } from "../../shared/runs/run-reader.ts";
import { PAGE_SEQS, type RunSource } from "../../shared/runs/run-source.ts";
import { NO_TASKS } from "../../shared/runs/task-reader.ts";
import { addToGroup } from "../../shared/values/groups.ts";
import { hashText } from "../../shared/values/hash.ts";

export const signal = (signalName, payload = {}, correlationId = null) => ({
  kind: "signal",
  signalName,
  correlationId,
  json: JSON.stringify(payload),
});

export const output = (table, nodeId, payload = {}, iteration = 0) => ({
  kind: "output",
  table,
  nodeId,
  iteration,
  json: JSON.stringify(payload),
});

/** Runs that a test writes out. A row's seq is its index unless it has one, and a frame is `[horizon, ...taskIds]`. */
export class MemorySource implements RunSource {
  private readonly runs = new Map();
  private commits = 0;

  /** Adds a run, or replaces the one with that id. */
  put(
    id,
    {
      rows = [],
      input = {},
      frames = [],
      history = {},
      recording = undefined,
      live: _live = [],
      final: _final = {},
      ...facts
    },
  ) {
    this.commits++;
    const stored = rows.map((row, index) => ({ seq: index, at: 1000 * index, ...row }));
    const run = {
      id,
      label: null,
      workflow: "workflow.tsx",
      status: "waiting-event",
      rows: rows.length,
      parent: null,
      origin: "run",
      hasFrames: frames.length > 0,
      holdsEvents: false,
      hasStates: false,
      machine: null,
      awaitsResume: null,
      note: null,
      error: null,
      createdAt: 0,
      updatedAt: 0,
      stamp: String(this.commits),
      ...facts,
    };
    const recordedFrames = frames.map(([horizon, ...ids], index) => ({
      frameNo: index + 1,
      at: 1000 * horizon + 500,
      horizon,
      mountedTaskIds: ids.map((taskId) => (taskId.includes("::") ? taskId : `${taskId}::0`)),
    }));
    this.runs.set(id, {
      record: {
        run,
        input: { json: JSON.stringify(input) },
        unsequenced: [],
        recorded: null,
        ...(recording && { recording: JSON.stringify(recording) }),
      },
      rows: stored,
      history: { frames: recordedFrames, attempts: [], approvals: [], rewinds: [], ...history },
    });
  }

  async listRuns() {
    return [...this.runs.values()].map(({ record }) => record.run);
  }

  async readRun(id) {
    return this.runs.get(id)?.record;
  }

  async readRows(id, from, to) {
    return this.runs.get(id).rows.filter(({ seq }) => seq >= from && seq < to);
  }

  async readHistory(id) {
    return this.runs.get(id).history;
  }

  async readFrame(id, frameNo) {
    const frame = this.runs.get(id).history.frames[frameNo - 1];
    return frame && { rows: await this.readRows(id, 0, frame.horizon + 1), iterations: {} };
  }

  async version() {
    return String(this.commits);
  }

  async close() {}
}

/** Reads a source directly, with nothing kept between questions. */
export function readerOf(source: RunSource): RunReader {
  const record = async (id) => (await source.readRun(id)) ?? Promise.reject(runNotFound(id));
  const allRows = (id) => source.readRows(id, 0, Number.POSITIVE_INFINITY);

  async function pagesOf(id, lastSeq = Number.POSITIVE_INFINITY) {
    await record(id);
    const rows = (await allRows(id)).filter((_, index, all) => !(all[index - 1]?.seq >= lastSeq));
    const byPage = new Map();
    for (const row of rows) addToGroup(byPage, Math.floor(row.seq / PAGE_SEQS), row);
    return Array.from(byPage, ([page, rows]) => ({ page, rows, hash: String(hashText(JSON.stringify(rows))) }));
  }

  return {
    ...NO_TASKS,
    list: async () => ({ runs: await source.listRuns(), problems: [] }),
    record,
    digest: async (id) => ({
      pages: Object.fromEntries((await pagesOf(id)).map(({ page, hash }) => [page, hash])),
      record: (await record(id)).run.stamp,
    }),
    async *pages(id, fromPage, lastSeq) {
      yield* (await pagesOf(id, lastSeq)).filter(({ page }) => page >= fromPage);
    },
    shortRuns: async (ids) => ids.map(() => null),
    history: (id) => source.readHistory(id),
    frame: async (id, frameNo) => (await source.readFrame(id, frameNo)) ?? null,
    drift: async () => "unknown",
    site: async () => ({ folder: null, workflow: "workflow.tsx", hasLostRoot: false, move: null }),
  };
}
