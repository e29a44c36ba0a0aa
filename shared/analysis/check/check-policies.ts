// A policy is what is to happen where a wait times out, or an approval is denied. An edit to one is a difference only for
// a run that has come to that, or still may.
import { isTimeout } from "../../fold/sources.ts";
import type { MountedTask, Render } from "../../replay/render.ts";
import type { Replay } from "../../replay/replay.ts";
import { bareId } from "../../runs/node-id.ts";
import type { Frame, RunHistory } from "../../runs/run.ts";
import type { RunReader } from "../../runs/run-reader.ts";
import type { NodeKey } from "../../runs/standing.ts";
import type { RecordedPolicy } from "../../runs/task-reader.ts";
import { addToGroup } from "../../values/groups.ts";
import { tasksUnderWay } from "./check-open-tasks.ts";
import type { Disagreement } from "./check-result.ts";
import type { FrameRenders } from "./frame-renders.ts";
import { tasksNamed } from "./mounted-tasks.ts";

const PROPS: Partial<Record<MountedTask["kind"], RecordedPolicy["prop"]>> = { wait: "onTimeout", approval: "onDeny" };

/** Tasks of other kinds may be among them. */
function tasksAtStake({ record, rows }: Replay, { attempts, approvals }: RunHistory): NodeKey[] {
  const open = tasksUnderWay(record.run);
  return [
    ...rows.flatMap((row) => (row.kind === "output" && isTimeout(row.payload) ? row : [])),
    ...attempts.filter(({ state }) => state === "failed" || state === "skipped"),
    ...approvals.filter(({ status }) => status === "denied"),
    ...open.filter((task) => task.kind === "signal" && task.deadline !== null && task.heard === null),
    ...open.filter((task) => task.kind === "approval" && task.decision === null),
  ];
}

/** Compares each such task's policy in the last frame that has it. `fits` are the frames' renders. */
export async function comparePolicies(
  renders: FrameRenders,
  fits: Map<Frame, Render>,
  history: RunHistory,
  reader: RunReader,
): Promise<Disagreement | undefined> {
  const asked = tasksAtStake(renders.replay, history).flatMap(({ nodeId, iteration }) => {
    const frame = renders.framesWith(`${nodeId}::${iteration}`).at(-1);
    const render = frame && fits.get(frame);
    const tasks = render ? tasksNamed(render, nodeId).filter(({ kind, maybe }) => kind in PROPS && !maybe) : [];
    return frame && tasks.length > 0 ? { id: bareId(nodeId), frame, tasks } : [];
  });
  if (asked.length === 0) return undefined;
  const frames = asked.map(({ frame }) => frame.frameNo);
  const recorded = new Map<string, RecordedPolicy[]>();
  for (const policy of await reader.policies({ run: renders.replay.scope.runId, frames })) {
    addToGroup(recorded, `${policy.frameNo} ${policy.id}`, policy);
  }

  for (const { id, frame, tasks } of asked.sort((a, b) => a.frame.frameNo - b.frame.frameNo)) {
    for (const { prop, value } of recorded.get(`${frame.frameNo} ${id}`) ?? []) {
      const todays = tasks.filter(({ kind }) => PROPS[kind] === prop).map(({ handling }) => handling[prop]);
      if (typeof todays[0] !== "string" || todays.includes(value)) continue;
      const message = `At frame ${frame.frameNo} ${id} has ${prop}="${value}", and in today's code "${todays[0]}".`;
      return { frame: frame.frameNo, seq: frame.horizon as number, message };
    }
  }
  return undefined;
}
