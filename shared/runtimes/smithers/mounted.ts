import type { SignalSource } from "../../fold/sources.ts";
import type { MountedTask } from "../../replay/render.ts";
import type { Replay } from "../../replay/replay.ts";
import { bareId } from "../../runs/node-id.ts";

/** The workflow's task for a node id of Smithers' record, by default at the run's last row. */
export function mountedTask(replay: Replay, nodeId: string, position = replay.rows.length): MountedTask | undefined {
  return replay.renderAt(position)?.tasks.find(({ id }) => id === bareId(nodeId));
}

/** The sources, of any of the run's machines, that name the signal. */
export function sourcesOfSignal(replay: Replay, signalName: string): SignalSource[] {
  const sources = [...replay.folded.values()].flatMap(({ declaration }) => declaration.sources);
  return sources.filter(
    (source): source is SignalSource => source.kind === "eventReceived" && source.signalName === signalName,
  );
}
