import type { ReadLog } from "../../replay/read-log.ts";
import { bareId, hasOuterLoops, outerLoopsOf } from "../../runs/node-id.ts";
import type { OutputRow, Row } from "../../runs/row.ts";
import type { OutputFilter, RowWindow, SignalFilter } from "../../runs/row-window.ts";
import type { Guesses } from "../../sandbox/guesses.ts";
import { copyData } from "../../values/copy.ts";
import { isObject } from "../../values/entries.ts";
import { FoldbackError } from "../../values/error.ts";
import type { Schema } from "../../values/schema.ts";
import { type Iterations, isFromLoop } from "./loop-rounds.ts";
import type { Schemas } from "./schemas.ts";
import { resolveWorktreePath } from "./worktree-path.ts";

interface TaskKey {
  nodeId: string;
  iteration?: number;
}

/** What the `ctx` needs to know of the workflow and the run, besides the rows. */
export interface CtxSetting {
  schemas: Schemas;
  reads: ReadLog;
  loops(): Iterations;
  /** The run's answers to `usePatched`. */
  patches: Record<string, boolean>;
  auth?: object;
  /** The folder that worktree paths start from. */
  rootDir: string;
  /** Hears of each answer that only the engine could give. */
  guesses: Guesses;
}

/** Smithers' `ctx` over some rows. It notes each read that makes the render depend on them. */
export class WorkflowCtx {
  readsIterations = false;
  /** The object that the workflow gets. */
  readonly facade: object;
  private iterations: Iterations | undefined;

  constructor(
    readonly window: RowWindow,
    readonly setting: CtxSetting,
  ) {
    const table = (name: unknown): object[] =>
      this.rowsOf(name).map((row) => ({ runId: window.runId, ...keyOf(row), ...this.fieldsOf(row) }));
    const loops = (): Iterations => this.readLoops();
    this.facade = {
      runId: window.runId,
      input: window.input,
      auth: setting.auth ?? null,
      get iteration() {
        return loops().iteration;
      },
      get iterations() {
        return loops().iterations;
      },
      outputs: new Proxy(table, { get: (_, name) => (typeof name === "string" ? table(name) : undefined) }),
      outputRows: (target: unknown, filter?: OutputFilter) => {
        this.noteOutputs(target, filter?.nodeId || undefined);
        return window.outputRows(target, filter);
      },
      signalRows: (name: string, filter?: SignalFilter) => {
        setting.reads.noteRows(`signal ${name}`, (row) => row.kind === "signal" && row.signalName === name);
        return window.signalRows(name, filter);
      },
      outputMaybe: (target: unknown, key: TaskKey) => this.outputMaybe(target, key),
      output: (target: unknown, key: TaskKey) => {
        const found = this.outputMaybe(target, key);
        if (!found) throw new FoldbackError("MISSING_OUTPUT", `ctx.output() found no row for "${key.nodeId}".`);
        return found;
      },
      latest: (target: unknown, nodeId: string) => {
        const row = this.latest(target, nodeId);
        return row && this.fieldsOf(row);
      },
      prove: (target: unknown, { nodeId }: TaskKey) => {
        const row = this.latest(target, nodeId);
        return row && { table: row.table, ...keyOf(row), digest: "" };
      },
      iterationCount: (target: unknown, nodeId: string) => this.rowsOfNode(target, nodeId).length,
      latestArray,
      boundStale: () => this.guess("ctx.boundStale()", false),
      worktreePath: () => this.guess("ctx.worktreePath()", undefined),
      resolveWorktreePath: (path: unknown) => resolveWorktreePath(setting.rootDir, path),
    };
  }

  /** Without an iteration, the current one's row; failing that, the first, unless the node is in a nested loop. */
  outputMaybe(target: unknown, { nodeId, iteration }: TaskKey): object | undefined {
    const rows = this.rowsOfNode(target, nodeId);
    const looped = rows.some((row) => isFromLoop(row));
    const wanted = iteration ?? (looped ? this.readLoops().iteration : 0);
    const takesFirst = iteration === undefined && !hasOuterLoops(rows[0]?.nodeId ?? "");
    const first = takesFirst ? rows[0] : undefined;
    const row = rows.find((candidate) => candidate.iteration === wanted) ?? first;
    return row && this.fieldsOf(row);
  }

  private guess<Answer>(name: string, answer: Answer): Answer {
    this.setting.guesses.note(name);
    return answer;
  }

  private latest(target: unknown, nodeId: string): OutputRow | undefined {
    const rows = this.rowsOfNode(target, nodeId);
    return rows.reduce((best, row) => (row.iteration >= best.iteration ? row : best), rows[0]);
  }

  private rowsOf(target: unknown, nodeId?: string): OutputRow[] {
    this.noteOutputs(target, nodeId);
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
    const { iterations } = this.readLoops();
    return scoped.filter((row) => outerLoopsOf(row.nodeId).every(([loop, round]) => iterations[loop] === round));
  }

  private fieldsOf({ table, payload: stored }: OutputRow): object {
    const payload = copyData(stored);
    return this.setting.schemas.isLonePayload(table) || !isObject(payload) ? { payload } : payload;
  }

  private noteOutputs(target: unknown, nodeId: string | undefined): void {
    const table = this.window.tableOf(target);
    if (table === undefined) return;
    const { log } = this.window.scope;
    const rows = log.outputs(table);
    const task = nodeId && bareId(nodeId);
    const isRead = (row: Row): boolean =>
      row.kind === "output" && log.outputs(row.table) === rows && (!task || bareId(row.nodeId) === task);
    this.setting.reads.noteRows(`table ${table} ${task ?? ""}`, isRead);
  }

  /** A task's row changes the iterations, and so does the next row, before which a new round may have started. */
  private readLoops(): Iterations {
    this.readsIterations = true;
    this.setting.reads.noteRows("loops", (row, previous) => row.kind === "output" || previous?.kind === "output");
    this.iterations ??= this.setting.loops();
    return this.iterations;
  }
}

function keyOf({ nodeId, iteration }: OutputRow): TaskKey {
  return { nodeId, iteration };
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
