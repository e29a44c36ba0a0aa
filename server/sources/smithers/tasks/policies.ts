import type { RecordedPolicy } from "../../../../shared/runs/task-reader.ts";
import type { DatabaseReader } from "../reader.ts";
import { FrameTrees } from "./frame-trees.ts";
import { taskElementsOf } from "./tree-elements.ts";

/** Each prop of the workflow's, with its name in a frame. */
const PROPS = [
  ["onTimeout", "onTimeout"],
  ["onDeny", "approvalOnDeny"],
] as const;

export async function readPolicies(reader: DatabaseReader, runId: string, frames: number[]): Promise<RecordedPolicy[]> {
  const trees = new FrameTrees(runId);
  const policies: RecordedPolicy[] = [];
  for (const frameNo of [...new Set(frames)].sort((a, b) => a - b)) {
    const elements = [...taskElementsOf(await trees.at(reader, frameNo), String(frameNo)).values()].flat();
    for (const { props } of elements) {
      for (const [prop, name] of PROPS) {
        const value = props[name];
        if (typeof value === "string") policies.push({ frameNo, id: String(props.id), prop, value });
      }
    }
  }
  return policies;
}
