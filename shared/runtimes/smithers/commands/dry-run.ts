import { LookAhead, type Past, type Sight } from "../../../analysis/next-rows/look-ahead.ts";
import type { MountedTask } from "../../../replay/render.ts";
import type { Replay } from "../../../replay/replay.ts";
import { bareId } from "../../../runs/node-id.ts";
import type { SignalRow } from "../../../runs/row.ts";
import type { OpenTask, OpenTaskOf, TaskStanding } from "../../../runs/standing.ts";
import { messageOf } from "../../../values/error.ts";
import { code, type Sentence, say, taskLink } from "../../../values/sentence.ts";
import { openTasks } from "./open-tasks.ts";
import type { PlanAction, SendSignal } from "./plan.ts";

// Follows Smithers through a plan as far as no task has to run: it stores what is sent, and at a resume, writes the
// rows of the listeners, approvals and questions that have what they waited for, with a render after each.

/** What the engine knows at the start, besides the rows. */
export interface EngineState {
  tasks: OpenTask[];
  /** The ids of tasks that have finished without a row. */
  passed: string[];
  /** A listener that starts later takes no signal up to this seq. */
  takenUpTo: number;
}

/** Where a resume leaves the run, or hands over to a task. */
export interface Halt extends Sight {
  open: MountedTask[];
  /** The tasks that the resume finished. */
  settled: MountedTask[];
  /** The ids of the tasks that a retry or an approval lets run. */
  released: string[];
  failure?: { kind: "fails" | "breaks"; reason: Sentence };
}

type Settling = Halt["failure"] | "settled" | "open";

function toleratesFailure({ handling }: MountedTask): boolean {
  return handling.mayFail || handling.recovery === "caught";
}

export class DryRun {
  private readonly ahead: LookAhead;
  /** By the id that the workflow gave each. */
  private readonly tasks = new Map<string, OpenTask>();
  private readonly over: Set<string>;
  private readonly failed = new Set<string>();
  /** Payloads that stand for a placeholder's value, which is taken to fit the schemas. */
  private readonly samples = new Set<unknown>();
  private readonly released: string[] = [];
  private readonly answers = new Map<string, unknown>();

  constructor(
    private readonly replay: Replay,
    past: Past,
    private readonly engine: EngineState,
  ) {
    this.ahead = new LookAhead(replay, past);
    this.over = new Set(engine.passed.map(bareId));
    for (const task of engine.tasks) this.tasks.set(bareId(task.nodeId), task);
  }

  /** `variant` picks which of a template's samples is sent. */
  apply(action: Exclude<PlanAction, { do: "resume" }>, variant: number): void {
    const value = "data" in action ? (action.data.values[variant] ?? action.data.values[0]) : undefined;
    if ("data" in action && action.data.isTemplate) this.samples.add(value);
    if (action.do === "signal") {
      this.signal(action, value);
      return;
    }
    const { nodeId, iteration } = action;
    const set = (standing: TaskStanding): unknown =>
      this.tasks.set(bareId(nodeId), { nodeId, iteration, isMounted: true, ...standing });
    if (action.do === "retry") {
      set({ kind: "pending" });
      this.released.push(bareId(nodeId));
    } else if (action.do === "answer") {
      set({ kind: "question", prompt: "", answer: action.data.text });
      this.answers.set(nodeId, value);
    } else {
      const decision = { approved: action.do === "approve", by: action.by ?? null, note: action.note ?? null };
      set({ kind: "approval", title: null, options: [], decision });
    }
  }

  resume(): Halt {
    const settled: MountedTask[] = [];
    for (;;) {
      const sight = { ...this.ahead.look(), released: this.released };
      const { error } = sight.render;
      if (error !== undefined) {
        return { ...sight, open: [], settled, failure: { kind: "breaks", reason: [messageOf(error)] } };
      }
      const open = openTasks(sight.render, {
        lastRow: (task) => this.ahead.rowOf(task),
        openAs: ({ id }) => this.tasks.get(id),
        hasBegun: ({ id }) => (this.tasks.get(id)?.kind ?? "pending") !== "pending",
        isOver: ({ id }) => this.over.has(id),
        hasFailed: ({ id }) => this.failed.has(id),
      });
      const next = this.settleFirst(open);
      if (!next) {
        this.startListening(open[0]);
        return { ...sight, open, settled };
      }
      if (next.settling !== "settled") return { ...sight, open, settled, failure: next.settling };
      this.tasks.delete(next.task.id);
      settled.push(next.task);
    }
  }

  private signal({ signalName, correlationId }: SendSignal, payload: unknown): void {
    const seq = this.ahead.add({ kind: "signal", signalName, correlationId, payload });
    for (const [id, task] of this.tasks) {
      const hears = task.kind === "signal" && task.signalName === signalName && task.correlationId === correlationId;
      if (hears && task.heard === null) this.tasks.set(id, { ...task, heard: seq });
    }
  }

  /** A listener only starts at the resume that mounts it. It looks for stored signals at the next. */
  private startListening(task: MountedTask | undefined): void {
    if (!task?.event || this.tasks.get(task.id)?.kind === "signal") return;
    const key = { nodeId: task.id, iteration: 0, isMounted: true };
    const signal = { signalName: task.event, correlationId: task.handling.correlationId };
    this.tasks.set(task.id, {
      ...key,
      ...signal,
      kind: "signal",
      deadline: null,
      onTimeout: task.handling.onTimeout,
      heard: null,
      takenUpTo: this.engine.takenUpTo,
    });
  }

  private settleFirst(open: MountedTask[]): { task: MountedTask; settling: Exclude<Settling, "open"> } | undefined {
    for (const task of open) {
      const standing = this.tasks.get(task.id);
      const settling = standing ? this.settle(task, standing) : "open";
      if (settling !== "open") return { task, settling };
    }
    return undefined;
  }

  private settle(task: MountedTask, standing: OpenTask): Settling {
    const link = taskLink(task.id);
    switch (standing.kind) {
      case "skipped":
        return this.pass(task);
      case "timer":
        return standing.deadline.hasPassed ? this.pass(task) : "open";
      case "failed":
        return standing.hasAttemptsLeft ? "open" : this.fail(task, "fails", say`${link} has failed`);
      case "signal":
        return this.settleListener(task, standing);
      case "question":
        if (standing.answer === null) return "open";
        return this.write(task, standing, this.answers.get(standing.nodeId) ?? JSON.parse(standing.answer));
      case "approval": {
        const { decision, options } = standing;
        if (!decision) return "open";
        const { approved, by: decidedBy, note } = decision;
        if (!approved && task.handling.onDeny === "fail") {
          // Where a failure would be tolerated, Smithers skips the approval, so no `catch` hears of the denial.
          return toleratesFailure(task) ? this.pass(task) : { kind: "fails", reason: say`${link} is denied` };
        }
        if (task.handling.guardsWork || options.length > 0) {
          if (approved) this.released.push(task.id);
          return approved ? "open" : this.pass(task);
        }
        return this.write(task, standing, { approved, note, decidedBy, decidedAt: new Date().toISOString() }, true);
      }
      default:
        return "open";
    }
  }

  private settleListener(task: MountedTask, listener: OpenTaskOf<"signal">): Settling {
    const { signalName, correlationId, heard, takenUpTo, deadline, onTimeout } = listener;
    const isTaken = (row: SignalRow): boolean =>
      heard === null ? row.seq > takenUpTo && row.correlationId === correlationId : row.seq === heard;
    const signal = this.ahead.scope.log.signalsNamed(signalName).find(isTaken);
    if (signal) {
      const { payload } = signal;
      return this.write(task, listener, task.tagged ? { kind: "signal", payload } : payload, this.samples.has(payload));
    }
    if (!deadline?.hasPassed) return "open";
    if (task.tagged && onTimeout === "continue") return this.write(task, listener, { kind: "timeout" });
    if (onTimeout === "skip") return this.pass(task);
    return this.fail(task, "fails", say`${taskLink(task.id)} has timed out`);
  }

  private write(task: MountedTask, { nodeId, iteration }: OpenTask, result: unknown, fits = false): Settling {
    const { table } = task;
    if (table === null) return this.pass(task);
    const { workflow, decoder } = this.replay.program;
    const schema = fits || this.samples.has(result) ? undefined : workflow?.tables.schemaOf(table);
    if (schema?.safeParse(result).success === false) {
      return this.fail(task, "breaks", say`the schema of ${code(table)} rejects what ${taskLink(task.id)} is given`);
    }
    this.ahead.add({ kind: "output", table, nodeId, iteration, payload: decoder.asStored(table, result) });
    return "settled";
  }

  private pass({ id }: MountedTask): Settling {
    this.over.add(id);
    return "settled";
  }

  private fail(task: MountedTask, kind: "fails" | "breaks", reason: Sentence): Settling {
    if (!toleratesFailure(task)) return { kind, reason };
    this.failed.add(task.id);
    return this.pass(task);
  }
}
