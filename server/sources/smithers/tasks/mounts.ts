import { bareId, splitMountedId } from "../../../../shared/runs/node-id.ts";
import { type Task, type TaskGroup, type TaskKind, taskName } from "../../../../shared/runs/task.ts";
import type { Container } from "../../../../shared/values/entries.ts";
import { addToGroup } from "../../../../shared/values/groups.ts";
import { hashText } from "../../../../shared/values/hash.ts";
import type { DatabaseReader } from "../reader.ts";
import { objectOf, parseOrNull, textOf } from "../recorded-json.ts";
import { FrameTrees } from "./frame-trees.ts";
import { type TaskElement, taskElementsOf } from "./tree-elements.ts";

/** A task as a run's frames show it. */
export interface MountRecord extends Pick<Task, "id" | "iteration" | "kind" | "label" | "agent" | "groups"> {
  firstFrame: number;
  /** The time of the frame that dropped it. Null while it is mounted. */
  droppedAt: number | null;
}

const FRAMES_AT_ONCE = 200;
const KINDS: TaskKind[] = ["agent", "compute", "static", "approval", "human", "wait", "timer", "subflow"];

function kindOf(recorded: unknown, props: Container | undefined): TaskKind {
  if (recorded === "sandbox") return "subflow";
  if (recorded === "compute" && props?.approvalMode !== undefined) return "approval";
  return KINDS.find((kind) => kind === recorded) ?? "task";
}

/** Every task that a run's frames have mounted. It is kept, so that following a live run reads only the new frames. */
export class MountHistory {
  /** The tasks that were first mounted just before a known one, in order. Under null are those that came last. */
  private readonly before = new Map<MountRecord | null, MountRecord[]>();
  private readonly byName = new Map<string, MountRecord>();
  /** Each task in its latest round, by the id that the workflow gave it. */
  private readonly latestById = new Map<string, MountRecord>();
  private mounted = new Set<MountRecord>();
  private last: { frameNo: number; at: number; idsJson: string | null } | undefined;
  private readonly trees: FrameTrees;

  constructor(private readonly runId: string) {
    this.trees = new FrameTrees(runId);
  }

  /** In the order of the tree. */
  records(): MountRecord[] {
    // From the last to the first, and without recursion, as each task may stand before the one before it in time.
    const reversed: MountRecord[] = [];
    const stack = [...(this.before.get(null) ?? [])];
    for (let next = stack.pop(); next; next = stack.pop()) {
      reversed.push(next);
      for (const earlier of this.before.get(next) ?? []) stack.push(earlier);
    }
    return reversed.reverse();
  }

  /** False after a rewind, or where the run was replaced. */
  async stillHolds(reader: DatabaseReader): Promise<boolean> {
    if (!this.last) return true;
    const sql = "select created_at_ms from _smithers_frames where run_id = $1 and frame_no = $2";
    const [frame] = await reader.optional<[number]>(sql, this.runId, this.last.frameNo);
    return frame?.[0] === this.last.at;
  }

  async catchUp(reader: DatabaseReader): Promise<void> {
    for (;;) {
      const frames = await reader.optional<[number, number, string | null]>(
        `select frame_no, created_at_ms, mounted_task_ids_json from _smithers_frames
         where run_id = $1 and frame_no > $2 order by frame_no limit ${FRAMES_AT_ONCE}`,
        this.runId,
        this.last?.frameNo ?? -1,
      );
      for (const [frameNo, at, idsJson] of frames) {
        if (idsJson !== this.last?.idsJson) await this.takeFrame(reader, frameNo, at, parseOrNull(idsJson));
        this.last = { frameNo, at, idsJson };
      }
      if (frames.length < FRAMES_AT_ONCE) return;
    }
  }

  private async takeFrame(reader: DatabaseReader, frameNo: number, at: number, mountedIds: unknown): Promise<void> {
    const ids = (Array.isArray(mountedIds) ? mountedIds : []).map((each) => {
      const { nodeId, iteration } = splitMountedId(String(each));
      return { id: nodeId, iteration };
    });
    if (ids.some((id) => !this.byName.has(taskName(id)))) await this.addNewTasks(reader, frameNo, ids);
    const mounted = new Set(ids.flatMap((id) => this.byName.get(taskName(id)) ?? []));
    for (const record of this.mounted) record.droppedAt = at;
    for (const record of mounted) record.droppedAt = null;
    this.mounted = mounted;
  }

  /** A new task goes before the next known one of its frame, so tasks that replace each other stay in order of time. */
  private async addNewTasks(
    reader: DatabaseReader,
    frameNo: number,
    ids: Pick<Task, "id" | "iteration">[],
  ): Promise<void> {
    const byId = taskElementsOf(await this.trees.at(reader, frameNo), `${hashText(this.runId)}.${frameNo}`);
    const elements = ids.map(({ id }) => byId.get(bareId(id))?.shift());
    const known = ids.map((id) => this.byName.get(taskName(id)));
    keepKeysOfKnownGroups(
      elements,
      ids.map(({ id }, place) => known[place] ?? this.latestById.get(bareId(id))),
    );
    const index = await this.readIndex(reader, frameNo);
    let unplaced: MountRecord[] = [];
    for (const [place, id] of ids.entries()) {
      const old = known[place];
      if (old) {
        for (const record of unplaced) addToGroup(this.before, old, record);
        unplaced = [];
        continue;
      }
      const { props, groups = [] } = elements[place] ?? {};
      const { kind, agent } = index.get(id.id) ?? {};
      const record = {
        ...id,
        kind: kindOf(kind, props),
        label: textOf(props?.label),
        agent: textOf(objectOf(agent).label),
        groups,
        firstFrame: frameNo,
        droppedAt: null,
      };
      this.byName.set(taskName(id), record);
      this.latestById.set(bareId(id.id), record);
      unplaced.push(record);
    }
    for (const record of unplaced) addToGroup(this.before, null, record);
  }

  /** What the frame notes of each task besides its element, by node id. */
  private async readIndex(reader: DatabaseReader, frameNo: number): Promise<Map<unknown, Container>> {
    const sql = "select task_index_json from _smithers_frames where run_id = $1 and frame_no = $2";
    const [[json]] = await reader.query<[string | null]>(sql, this.runId, frameNo);
    const entries = Object.values(objectOf(parseOrNull(json))).map(objectOf);
    return new Map(entries.map((entry) => [entry.nodeId, entry]));
  }
}

/** A group that holds a known task, in any round, is the one that held it before, wherever it now stands in the tree. */
function keepKeysOfKnownGroups(elements: (TaskElement | undefined)[], known: (MountRecord | undefined)[]): void {
  for (const [place, element] of elements.entries()) {
    for (const [depth, group] of element?.groups.entries() ?? []) {
      const earlier: TaskGroup | undefined = known[place]?.groups[depth];
      if (earlier?.kind === group.kind) group.key = earlier.key;
    }
  }
}
