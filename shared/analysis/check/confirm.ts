import type { AnyStateNode, StateValue } from "xstate";
import { childStates } from "../../machine/xstate/state-tree.ts";
import type { FoldedTimeline } from "../../replay/folded-timeline.ts";
import type { Replay } from "../../replay/replay.ts";
import type { Frame } from "../../runs/run.ts";
import { distance } from "./check-frames.ts";

/** A machine that can be in more states than this is never taken as confirmed. */
const MOST_STATES = 100;

/** Every value that a state can have, but no more than one too many. */
function valuesOf(node: AnyStateNode): StateValue[] {
  const children = childStates(node);
  if (children.length === 0) return [{}];
  if (node.type !== "parallel") {
    return children.flatMap((child) => valuesOf(child).map((value) => ({ [child.key]: value })));
  }
  let combined: object[] = [{}];
  for (const child of children) {
    const values = valuesOf(child);
    const wider = combined.flatMap((others) => values.map((value) => ({ ...others, [child.key]: value })));
    combined = wider.slice(0, MOST_STATES + 1);
  }
  return combined as StateValue[];
}

/** Whether the machine's state at a frame mounts the frame's tasks, and each of its other states would mount others. */
export function frameConfirms(replay: Replay, timeline: FoldedTimeline, frame: Frame): boolean {
  const position = replay.positionOf(frame.horizon);
  const cursor = timeline.cursorAt(position);
  const today = replay.renderAt(position);
  if (!cursor || !today || distance(today, frame) > 0) return false;
  const { machine } = timeline.declaration;
  const values = valuesOf(machine.root);
  if (values.length > MOST_STATES) return false;
  const rows = replay.rows.slice(0, position);
  return values.every((value) => {
    const snapshot = machine.resolveState({ value, context: cursor.context });
    if (snapshot.matches(cursor.configuration.value)) return true;
    const render = replay.renderOver(rows, undefined, new Map([[timeline.id, snapshot]]));
    // With the context that it would really have, a render that fails here might not.
    return render.error === undefined && distance(render, frame) > 0;
  });
}
