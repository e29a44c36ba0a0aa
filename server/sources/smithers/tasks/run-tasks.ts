import { LRUCache } from "lru-cache";
import { bareId } from "../../../../shared/runs/node-id.ts";
import {
  isUnderWay,
  NO_TOKENS,
  newTask,
  type RecordedTasks,
  type Task,
  type TaskState,
  taskName,
} from "../../../../shared/runs/task.ts";
import { remembered } from "../../../../shared/values/groups.ts";
import type { DatabaseReader } from "../reader.ts";
import { readAttempts } from "./attempts.ts";
import { addDecisions } from "./decisions.ts";
import type { EventNoteCache } from "./event-notes.ts";
import { type ForkPoint, handedOver, readForkPoint } from "./fork-tasks.ts";
import { MountHistory, type MountRecord } from "./mounts.ts";

const RUNS_REMEMBERED = 500;

/** A run's tasks by name, in the order of its tree. */
type TasksByName = Map<string, Task>;

async function addStates(reader: DatabaseReader, runId: string, tasks: TasksByName): Promise<void> {
  const sql = "select node_id, iteration, state from _smithers_nodes where run_id = $1 order by updated_at_ms, node_id";
  for (const [id, iteration, state] of await reader.optional<[string, number, TaskState]>(sql, runId)) {
    const name = taskName({ id, iteration });
    // A fork is also handed the waits that its parent had long unmounted.
    if (!tasks.has(name) && state !== "finished") continue;
    remembered(tasks, name, () => newTask(runId, { id, iteration })).state = state;
  }
}

/** Smithers leaves a task that it has unmounted in the state that it had, and its attempt open. */
function endUnmounted(task: Task, droppedAt: number): void {
  if (task.state === "pending" || isUnderWay(task.state)) task.state = "unmounted";
  for (const attempt of task.attempts.filter(({ state }) => isUnderWay(state))) {
    attempt.state = "unmounted";
    attempt.until = Math.max(attempt.startedAt, Math.min(attempt.until, droppedAt));
  }
  if (task.decision?.approved === null) task.decision.until = Math.max(task.decision.askedAt, droppedAt);
}

/** Puts a run's tasks together from its frames, nodes, attempts and events, and from its parent's and subflows'. */
export class RunTaskReader {
  private readonly histories = new LRUCache<string, MountHistory>({ max: RUNS_REMEMBERED });

  constructor(private readonly events: EventNoteCache) {}

  /** `within` are the runs that led to this one, which a damaged database could make a ring of. */
  async read(reader: DatabaseReader, runId: string, within: string[] = []): Promise<RecordedTasks> {
    const own = (await readAttempts(reader, this.events, [runId], { all: true })).get(runId);
    if (!own || within.includes(runId)) return { tasks: [], discarded: NO_TOKENS };
    const mounts = await this.readMounts(reader, runId);
    const fork = await readForkPoint(reader, runId);
    const fromParent = fork ? await this.readHandedOver(reader, runId, fork, [...within, runId]) : [];
    const tasks = placeTasks(runId, mounts, fromParent);
    await addStates(reader, runId, tasks);

    for (const [name, { attempts, subflow, ...id }] of own.tasks) {
      const task = remembered(tasks, name, () => ({
        ...newTask(runId, id),
        state: attempts[attempts.length - 1].state,
      }));
      task.attempts = attempts;
      task.run = runId;
      task.subflow = null;
      if (subflow === null) continue;
      task.subflow = { run: subflow, tasks: (await this.read(reader, subflow, [...within, runId])).tasks };
    }
    await addDecisions(reader, runId, tasks, own);
    for (const mount of mounts) {
      if (mount.droppedAt !== null) endUnmounted(tasks.get(taskName(mount)) as Task, mount.droppedAt);
    }
    return { tasks: [...tasks.values()], discarded: own.discarded };
  }

  private async readMounts(reader: DatabaseReader, runId: string): Promise<MountRecord[]> {
    const known = this.histories.get(runId);
    const history = known && (await known.stillHolds(reader)) ? known : new MountHistory(runId);
    // One that fails half way is not kept.
    this.histories.delete(runId);
    await history.catchUp(reader);
    this.histories.set(runId, history);
    return history.records();
  }

  /** The tasks that the parent had finished or mounted at the fork's frame. */
  private async readHandedOver(
    reader: DatabaseReader,
    runId: string,
    fork: ForkPoint,
    within: string[],
  ): Promise<Task[]> {
    const { tasks } = await this.read(reader, fork.parent, within);
    const mounts = await this.readMounts(reader, fork.parent);
    const wasMounted = ({ firstFrame, droppedAt }: MountRecord): boolean =>
      firstFrame <= fork.frameNo && (droppedAt === null || droppedAt > fork.at);
    const mounted = new Set(mounts.filter(wasMounted).map(taskName));
    return tasks
      .filter((task) => fork.finished.has(taskName(task)) || mounted.has(taskName(task)))
      .map((task) => handedOver(task, fork, runId));
  }
}

/** A fork that has frames of its own keeps only what the parent had finished, in the parent's order. */
function placeTasks(runId: string, mounts: MountRecord[], fromParent: Task[]): TasksByName {
  const kept = mounts.length === 0 ? fromParent : fromParent.filter(({ state }) => state === "finished");
  const tasks: TasksByName = new Map(kept.map((task) => [taskName(task), task]));
  // A group that the fork shares with its parent has another key in the frames of each.
  const parentsGroups = new Map(fromParent.map(({ id, groups }) => [bareId(id), groups]));
  const ownKeys = new Map<string, string>();
  for (const mount of mounts) {
    const { id, kind, label, agent, groups } = mount;
    remembered(tasks, taskName(mount), () => ({ ...newTask(runId, mount), kind, label, agent, groups }));
    for (const [depth, group] of parentsGroups.get(bareId(id))?.entries() ?? []) {
      if (groups[depth]?.kind === group.kind) ownKeys.set(group.key, groups[depth].key);
    }
  }
  for (const task of kept) {
    task.groups = task.groups.map((group) => ({ ...group, key: ownKeys.get(group.key) ?? group.key }));
  }
  return tasks;
}
