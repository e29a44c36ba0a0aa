import { FoldbackError } from "../../error.ts";
import type { Schema } from "../../fold/sources.ts";
import type { OutputRow } from "../../rows/row.ts";
import type { OutputFilter, RowWindow, SignalFilter } from "../../rows/row-window.ts";
import { isObject } from "../../values/entries.ts";
import type { MountedLoop } from "./render.ts";

interface RowKey {
  nodeId: string;
  iteration?: number;
}

/** What the `ctx` needs to know of the workflow and the run, besides the rows. */
export interface CtxSetting {
  /** Whether the table's only field is `payload`. */
  isLonePayload(table: string): boolean;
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
      outputMaybe: counted((target: unknown, key: RowKey) => this.outputMaybe(target, key)),
      output: counted((target: unknown, key: RowKey) => {
        const found = this.outputMaybe(target, key);
        if (!found) throw new FoldbackError("MISSING_OUTPUT", `ctx.output() found no row for "${key.nodeId}".`);
        return found;
      }),
      latest: counted((target: unknown, nodeId: string) => {
        const row = this.latest(target, nodeId);
        return row && this.fieldsOf(row);
      }),
      prove: counted((target: unknown, { nodeId }: RowKey) => {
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
  outputMaybe(target: unknown, { nodeId, iteration }: RowKey): object | undefined {
    const rows = this.rowsOfNode(target, nodeId);
    const looped = rows.some((row) => row.iteration > 0 || row.nodeId.includes("@@"));
    if (looped && iteration === undefined) this.readsIterations = true;
    const wanted = iteration ?? (looped ? this.loops().iteration : 0);
    const first = iteration === undefined && !rows[0]?.nodeId.includes("@@") ? rows[0] : undefined;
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
    const scoped = rows.filter((row) => row.nodeId.startsWith(`${nodeId}@@`));
    if (scoped.length === 0) return scoped;
    this.readsIterations = true;
    const { iterations } = this.loops();
    return scoped.filter((row) => scopeOf(row.nodeId).every(([loop, round]) => iterations[loop] === round));
  }

  private fieldsOf({ table, payload }: OutputRow): object {
    return this.setting.isLonePayload(table) || !isObject(payload) ? { payload } : { ...payload };
  }

  private loops(): { iteration: number; iterations: Record<string, number> } {
    const known = this.setting.iterations;
    if (known) {
      const rounds = Object.values(known);
      const iterations = { ...known };
      for (const [id, round] of Object.entries(known)) {
        if (scopeOf(id).every(([loop, outer]) => known[loop] === outer)) iterations[id.split("@@")[0]] = round;
      }
      return { iteration: rounds.length === 1 ? rounds[0] : 0, iterations };
    }
    const last = this.window
      .within(this.window.scope.log.rows)
      .findLast((row): row is OutputRow => row.kind === "output" && (row.iteration > 0 || row.nodeId.includes("@@")));
    const round = last?.iteration ?? 0;
    const outer = Object.fromEntries(scopeOf(last?.nodeId ?? ""));
    const iterations = new Proxy(outer, {
      get: (_, loop) => (Object.hasOwn(outer, loop) ? outer[loop as string] : round),
    });
    return { iteration: Object.keys(outer).length > 0 ? 0 : round, iterations };
  }
}

function keyOf({ nodeId, iteration }: OutputRow): RowKey {
  return { nodeId, iteration };
}

/** The outer loops in an id such as `cell@@rows=1,pages=0`. */
function scopeOf(id: string): [string, number][] {
  const parts = id.split("@@")[1]?.split(",") ?? [];
  return parts.map((part) => [part.split("=")[0], Number(part.split("=")[1])]);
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
