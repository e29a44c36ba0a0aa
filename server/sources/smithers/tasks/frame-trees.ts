import { isObject } from "../../../../shared/values/entries.ts";
import type { DatabaseReader } from "../reader.ts";
import { objectOf, parseOrNull } from "../recorded-json.ts";

/** Changes `root` in place, and gives the new root. An operation on a path that isn't there does nothing. */
function applyOperation(root: unknown, operation: unknown): unknown {
  const { op, path, value } = objectOf(operation);
  if (!Array.isArray(path)) return root;
  if (path.length === 0) return op === "remove" ? null : value;
  let parent = root;
  for (const key of path.slice(0, -1)) {
    parent = isObject(parent) && Object.hasOwn(parent, key) ? objectOf(parent)[key] : undefined;
  }
  const key = path.at(-1);
  if (Array.isArray(parent) && op === "insert") parent.splice(key, 0, value);
  else if (Array.isArray(parent) && op === "remove") parent.splice(key, 1);
  else if (op === "remove") delete objectOf(parent)[key];
  else objectOf(parent)[key] = value;
  return root;
}

/** Rebuilds the trees of a run's frames. Most frames hold only their difference from the one before. */
export class FrameTrees {
  private tree: unknown = null;
  private frameNo = -1;

  constructor(private readonly runId: string) {}

  /** Frames must be asked for in order, and each result holds only until the next call. */
  async at(reader: DatabaseReader, frameNo: number): Promise<unknown> {
    const isNew = "run_id = $1 and frame_no > $2 and frame_no <= $3";
    const frames = await reader.query<[string, string]>(
      `select encoding, xml_json from _smithers_frames where ${isNew}
       and frame_no >= coalesce((select max(frame_no) from _smithers_frames where ${isNew} and encoding <> 'delta'), 0)
       order by frame_no`,
      this.runId,
      this.frameNo,
      frameNo,
    );
    for (const [encoding, json] of frames) {
      const content = parseOrNull(json);
      const { ops } = objectOf(content);
      if (encoding !== "delta") this.tree = content;
      else if (Array.isArray(ops)) this.tree = ops.reduce(applyOperation, this.tree);
    }
    this.frameNo = frameNo;
    return this.tree;
  }
}
