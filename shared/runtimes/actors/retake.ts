import type { Recording } from "../../machine/recording.ts";
import type { RetakenStep } from "../../replay/actor-system.ts";
import type { RunRecord } from "../../runs/run.ts";
import type { ActorReplay } from "./actor-replay.ts";
import { isUnexcused } from "./entry-comparison.ts";
import type { RecordedSystem } from "./recorded-system.ts";

function* stepsOf(system: RecordedSystem, replay: ActorReplay): Iterable<RetakenStep> {
  const { actor } = replay;
  for (const index of actor.entries.keys()) {
    const seq = system.seqOf(actor, index);
    if (system.isReplayedAt(actor.address, seq)) return;
    if (!actor.isReplayable(index)) continue;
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
