// What a run's engine says of the work that it has not finished. A source reads the clock when it reads a standing,
// and changes its version once that reading is out of date, so nothing that uses one needs a clock.

export interface NodeKey {
  nodeId: string;
  iteration: number;
}

export interface Deadline {
  at: number;
  hasPassed: boolean;
}

/** A task that has not started, or was cut short or left out. */
interface IdleTask {
  kind: "pending" | "cancelled" | "skipped";
}

interface RunningTask {
  kind: "running";
  attempt: number;
}

interface FailedTask {
  kind: "failed";
  attempts: number;
  hasAttemptsLeft: boolean;
  /** Whether the run failed because of this task. Null unless the run's error names a task. */
  endedRun: boolean | null;
  /** The last attempt's message. */
  error: string | null;
}

interface QuotaWait {
  kind: "quota";
  deadline: Deadline | null;
  error: string | null;
}

interface ApprovalWait {
  kind: "approval";
  title: string | null;
  /** Their labels, where a person must select or rank options. */
  options: string[];
  /** Stored, and not yet written as a row. */
  decision: { approved: boolean; by: string | null; note: string | null } | null;
}

interface QuestionWait {
  kind: "question";
  prompt: string;
  /** As JSON. Stored, and not yet written as a row. */
  answer: string | null;
}

interface TimerWait {
  kind: "timer";
  deadline: Deadline;
}

interface SignalWait {
  kind: "signal";
  signalName: string;
  correlationId: string | null;
  deadline: Deadline | null;
  /** What it does at its deadline. That is fixed when it starts, and no edit changes it. */
  onTimeout: string;
  /** The seq of the signal that came while it listened. */
  heard: number | null;
  /** Other listeners have taken such signals up to this seq. Having heard none, it takes the first after that. */
  takenUpTo: number;
}

export type TaskStanding =
  IdleTask | RunningTask | FailedTask | QuotaWait | ApprovalWait | QuestionWait | TimerWait | SignalWait;

export type OpenTask = NodeKey &
  TaskStanding & {
    /** The last frame has it. */
    isMounted: boolean;
    /** The run that it started. `stamp` is opaque, and changes with that run's standing. */
    subflow?: { runId: string; stamp: number };
  };

export type OpenTaskOf<Kind extends OpenTask["kind"]> = OpenTask & { kind: Kind };

/** The process that has taken the run. A `silent` one exists, and gives no heartbeat. */
export type Owner = { state: "live" } | { state: "silent" | "gone"; pid: number | null; lastSeenAt: number | null };

export interface Standing {
  /** Null for a run that is parked, or over. */
  owner: Owner | null;
  /** The time of the last frame. It is read only where something may yet come of the run. */
  renderedAt: number | null;
  tasks: OpenTask[];
  /** The ids of the mounted tasks that have finished without a row, as a timer does. */
  passed: string[];
}

export function hasLostProcess(standing: Standing | undefined): boolean {
  return standing?.owner?.state === "gone";
}

export function openTasksOf<Kind extends OpenTask["kind"]>(
  standing: Standing | undefined,
  ...kinds: Kind[]
): OpenTaskOf<Kind>[] {
  const tasks = standing?.tasks ?? [];
  return tasks.filter((task): task is OpenTaskOf<Kind> => kinds.includes(task.kind as Kind));
}
