import type { Recording } from "../../machine/recording.ts";
import type { RetakenStep } from "../../replay/actor-system.ts";
import type { RunRecord } from "../../runs/run.ts";
import type { ActorReplay } from "./actor-replay.ts";
import type { RecordedSystem } from "./recorded-system.ts";
import { isUnexcused } from "./system-replays.ts";

function* stepsOf(system: RecordedSystem, replay: ActorReplay): Iterable<RetakenStep> {
  const { address, entries, start } = replay.actor;
  for (const [index, { position, step }] of entries.entries()) {
    const seq = index === 0 ? -1 : system.replay.seqAt(position);
    if (system.isReplayedAt(address, seq)) return;
    if (!step || (index === 0 && start.restored)) continue;
    const comparison = replay.compare(index);
    // Each part says how the step differs from the record, which is the same under any code.
    const { otherState, differences = [], failure } = comparison;
    const outcome = [otherState?.value, otherState?.status, differences, failure];
    yield { seq, outcome, leavesRecord: isUnexcused(comparison) };
  }
}

export function retake(system: RecordedSystem, address: string): Iterable<RetakenStep> | undefined {
  const actor = system.actorAt(address);
  const replay = actor && system.replays.of(actor);
  return replay && stepsOf(system, replay);
}

export function recordReplaying({ recording, replay }: RecordedSystem, from: Map<string, number>): RunRecord {
  const replaying: Recording = { ...recording, replayed: { ...recording.replayed, ...Object.fromEntries(from) } };
  return { ...replay.record, recording: JSON.stringify(replaying) };
}
