import { bareId, hasOuterLoops, outerLoopsOf } from "../../runs/node-id.ts";
import type { OutputRow } from "../../runs/row.ts";
import type { OutputFilter, RowWindow, SignalFilter } from "../../runs/row-window.ts";
import { isObject } from "../../values/entries.ts";
import { FoldbackError } from "../../values/error.ts";
import type { Schema } from "../../values/schema.ts";
import type { MountedLoop } from "./render-pass.ts";
import type { Schemas } from "./schemas.ts";

interface TaskKey {
  nodeId: string;
  iteration?: number;
}

/** What the `ctx` needs to know of the workflow and the run, besides the rows. */
export interface CtxSetting {
  schemas: Schemas;
  /** Each loop's iteration, where a snapshot tells. Otherwise they are read off the rows. */
  iterations?: Record<string, number>;
  /** The run's answers to `usePatched`. */
  patches: Record<string, boolean>;
}

/** Smithers' `ctx` over some rows. It counts each read that could make the render depend on them. */
export class WorkflowCtx {
  rowReads = 0;
  snapshotReads = 0;
  readsIterations = false;
  /** The object that the workflow gets. */
  readonly facade: object;

  constructor(
    readonly window: RowWindow,
    readonly setting: CtxSetting,
  ) {
    const counted =
      <Args extends unknown[], Result>(reader: (...args: Args) => Result) =>
      (...args: Args): Result => {
        this.rowReads++;
        return reader(...args);
      };
    const table = counted((name: unknown) =>
      this.rowsOf(name).map((row) => ({ runId: window.runId, ...keyOf(row), ...this.fieldsOf(row) })),
    );
    const iterations = counted(() => {
      this.readsIterations = true;
      return this.loops();
    });
    this.facade = {
      runId: window.runId,
      input: window.input,
      auth: null,
      get iteration() {
        return iterations().iteration;
      },
      get iterations() {
        return iterations().iterations;
      },
      outputs: new Proxy(table, { get: (_, name) => (typeof name === "string" ? table(name) : undefined) }),
      outputRows: counted((target: unknown, filter?: OutputFilter) => window.outputRows(target, filter)),
      signalRows: counted((name: string, filter?: SignalFilter) => window.signalRows(name, filter)),
      outputMaybe: counted((target: unknown, key: TaskKey) => this.outputMaybe(target, key)),
      output: counted((target: unknown, key: TaskKey) => {
        const found = this.outputMaybe(target, key);
        if (!found) throw new FoldbackError("MISSING_OUTPUT", `ctx.output() found no row for "${key.nodeId}".`);
        return found;
      }),
      latest: counted((target: unknown, nodeId: string) => {
        const row = this.latest(target, nodeId);
        return row && this.fieldsOf(row);
      }),
      prove: counted((target: unknown, { nodeId }: TaskKey) => {
        const row = this.latest(target, nodeId);
        return row && { table: row.table, ...keyOf(row), digest: "" };
      }),
      iterationCount: counted((target: unknown, nodeId: string) => this.rowsOfNode(target, nodeId).length),
      latestArray,
      boundStale: () => false,
      worktreePath: () => undefined,
      resolveWorktreePath: (path: string) => path,
    };
  }

  get reads(): number {
    return this.rowReads + this.snapshotReads;
  }

  /** Without an iteration, the current one's row; failing that, the first, unless the node is in a nested loop. */
  outputMaybe(target: unknown, { nodeId, iteration }: TaskKey): object | undefined {
    const rows = this.rowsOfNode(target, nodeId);
    const looped = rows.some((row) => isFromLoop(row));
    if (looped && iteration === undefined) this.readsIterations = true;
    const wanted = iteration ?? (looped ? this.loops().iteration : 0);
    const takesFirst = iteration === undefined && !hasOuterLoops(rows[0]?.nodeId ?? "");
    const first = takesFirst ? rows[0] : undefined;
    const row = rows.find((candidate) => candidate.iteration === wanted) ?? first;
    return row && this.fieldsOf(row);
  }

  /** The same rows in the loop's next round, if they complete this one and there is to be another. */
  nextRound({ id, ends, rounds, tasks }: MountedLoop): WorkflowCtx | undefined {
    const { iteration } = this.loops();
    const complete = tasks.every(({ id: nodeId, table }) => this.outputMaybe(table, { nodeId, iteration }));
    if (this.setting.iterations || ends || !complete || tasks.length === 0 || iteration + 1 >= rounds) return undefined;
    return new WorkflowCtx(this.window, { ...this.setting, iterations: { [id]: iteration + 1 } });
  }

  private latest(target: unknown, nodeId: string): OutputRow | undefined {
    const rows = this.rowsOfNode(target, nodeId);
    return rows.reduce((best, row) => (row.iteration >= best.iteration ? row : best), rows[0]);
  }

  private rowsOf(target: unknown, nodeId?: string): OutputRow[] {
    const table = this.window.tableOf(target);
    if (table === undefined) return [];
    const { log, unsequenced = [] } = this.window.scope;
    const all = log.outputs(table);
    const carried = unsequenced.filter((row) => log.outputs(row.table) === all);
    return [...carried, ...this.window.within(nodeId === undefined ? all : log.outputsOf(table, nodeId))];
  }

  /** A bare id also finds the node's rows in the current round of the loops around it. */
  private rowsOfNode(target: unknown, nodeId: string): OutputRow[] {
    const rows = this.rowsOf(target, String(nodeId));
    const exact = rows.filter((row) => row.nodeId === nodeId);
    if (exact.length > 0) return exact;
    const scoped = rows.filter((row) => bareId(row.nodeId) === nodeId);
    if (scoped.length === 0) return scoped;
    this.readsIterations = true;
    const { iterations } = this.loops();
    return scoped.filter((row) => outerLoopsOf(row.nodeId).every(([loop, round]) => iterations[loop] === round));
  }

  private fieldsOf({ table, payload }: OutputRow): object {
    return this.setting.schemas.isLonePayload(table) || !isObject(payload) ? { payload } : { ...payload };
  }

  private loops(): { iteration: number; iterations: Record<string, number> } {
    const known = this.setting.iterations;
    if (known) {
      const rounds = Object.values(known);
      const iterations = { ...known };
      for (const [id, round] of Object.entries(known)) {
        if (outerLoopsOf(id).every(([loop, outer]) => known[loop] === outer)) iterations[bareId(id)] = round;
      }
      return { iteration: rounds.length === 1 ? rounds[0] : 0, iterations };
    }
    const last = this.window
      .within(this.window.scope.log.rows)
      .findLast((row): row is OutputRow => row.kind === "output" && isFromLoop(row));
    const round = last?.iteration ?? 0;
    const outer = Object.fromEntries(outerLoopsOf(last?.nodeId ?? ""));
    const iterations = new Proxy(outer, {
      get: (_, loop) => (Object.hasOwn(outer, loop) ? outer[loop as string] : round),
    });
    return { iteration: Object.keys(outer).length > 0 ? 0 : round, iterations };
  }
}

function keyOf({ nodeId, iteration }: OutputRow): TaskKey {
  return { nodeId, iteration };
}

function isFromLoop({ nodeId, iteration }: OutputRow): boolean {
  return iteration > 0 || hasOuterLoops(nodeId);
}

function latestArray(value: unknown, schema: Schema): unknown[] {
  let items: unknown;
  try {
    items = typeof value === "string" ? JSON.parse(value) : value;
  } catch {
    return [];
  }
  return [items ?? []].flat().flatMap((item) => {
    const parsed = schema.safeParse(item);
    return parsed.success ? [parsed.data] : [];
  });
}
