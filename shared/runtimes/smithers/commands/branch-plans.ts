import { runName } from "../../../runs/lineage.ts";
import { bareId } from "../../../runs/node-id.ts";
import type { SignalRow } from "../../../runs/row.ts";
import { isObject } from "../../../values/entries.ts";
import { code, listOf, rowLink, type Sentence, say } from "../../../values/sentence.ts";
import { exactJson } from "./given-json.ts";
import { type HeldFrame, nearestFrame, signalsToReach } from "./held-frame.ts";
import {
  type CommandPlan,
  type CommandTarget,
  type PlanAction,
  type PlanStart,
  RESUME,
  type SendSignal,
} from "./plan.ts";
import { haltOf } from "./rehearse-plan.ts";

/** The ids that `smithers rewind` takes. */
const REWINDABLE_ID = /^[a-z0-9_-][a-z0-9_.-]{0,63}$/;
const MOST_REWINDS_AN_HOUR = 10;
const HOUR_MS = 3_600_000;

/** A frame, and the signals that bring a branch from there to the state wanted. */
export interface BranchPoint {
  frame: HeldFrame;
  signals: SendSignal[];
  /** Says which rows the frame lacks, where it has the state without them. */
  note: Sentence;
}

export function sendAgain({ signalName, correlationId, payload }: SignalRow): SendSignal {
  return { do: "signal", signalName, correlationId, data: exactJson(payload) };
}

/** Gives the reason where there is none. Of the frames that would do, `wanted` comes first. */
export async function branchPointAt(
  target: CommandTarget,
  position: number,
  wanted?: number,
): Promise<BranchPoint | Sentence> {
  const { replay, access, site } = target;
  if (replay.record.run.origin === "subflow") {
    return say`Smithers would run a subflow's fork as the parent's workflow. Go back in the parent.`;
  }
  if (site.move?.kind === "moved-repository") {
    return say`The repository has moved from ${code(site.move.from)}, and Smithers resumes its runs and their forks only there.`;
  }
  const frame = await nearestFrame(replay, position, access, wanted);
  if (!frame) return say`Smithers goes back only to a frame, and none holds the rows up to here.`;
  const signals = signalsToReach(replay, frame, position);
  if (signals) {
    const lacking = replay.rows.slice(frame.position + signals.length, position).map(({ seq }) => rowLink(seq));
    const note = lacking.length > 0 ? say`The frame has this state, but lacks ${listOf(lacking)}.` : [];
    return { frame, signals: signals.map(sendAgain), note };
  }
  const nearest = rowLink(replay.seqAt(frame.position));
  return say`Smithers goes back only to a frame, and none holds this state. The nearest before it is at ${nearest}.`;
}

export function forkStart({ replay }: CommandTarget, frame: HeldFrame, what: string, input = {}): PlanStart {
  const label = `${runName(replay.record.run)}-${what}`;
  return { from: "fork", frame, label, input: { ...frame.input, ...input } };
}

/**
 * Gives a new branch its signals, decisions and answers, and resumes it. A branch asks and listens only once it has been
 * resumed, so that may have to come first. Undefined where it would not get as far as the task that is to be given one.
 */
export function deliveryPlan(
  target: CommandTarget,
  start: PlanStart,
  deliveries: PlanAction[],
): CommandPlan | undefined {
  const signals = deliveries.filter((action) => action.do === "signal");
  let actions = [...signals, RESUME];
  const [next] = haltOf(target, { start, actions }).open;
  if (signals.some(({ signalName }) => signalName === next?.event)) {
    const [first] = haltOf(target, { start, actions: [RESUME] }).open;
    if (first?.id === next.id) actions = [RESUME, ...actions];
  }
  for (const delivery of deliveries.filter((action) => "nodeId" in action)) {
    const { open } = haltOf(target, { start, actions });
    if (!open.some(({ id }) => id === bareId(delivery.nodeId))) return undefined;
    actions = [...actions, delivery, RESUME];
  }
  return { start, actions };
}

/** Why Smithers would refuse a rewind to the frame, or fail at it. */
export function rewindObstacle({ replay, site }: CommandTarget, frame: HeldFrame): Sentence | undefined {
  const { id, standing } = replay.record.run;
  const { frames, rewinds } = frame.history;
  if (frame.runId !== id) return say`A fork can't be rewound into the rows that it inherited.`;
  if (frame.frameNo === frames.at(-1)?.frameNo) return say`This is the last frame, so Smithers would change nothing.`;
  if (standing?.owner && standing.owner.state !== "gone") return say`Smithers doesn't rewind a run that is running.`;
  if (site.move?.kind === "moved") return say`The project has moved, so the run could not be resumed afterwards.`;
  if (!REWINDABLE_ID.test(id)) {
    return say`Smithers rewinds only a run whose id is at most 64 small letters, digits, dots, dashes and underscores.`;
  }
  const kept = replay.rows.slice(0, frame.position);
  const nested = kept.find(
    ({ kind, payload }) => kind === "output" && isObject(payload) && Object.values(payload).some(isObject),
  );
  if (nested)
    return say`Smithers fails to rewind while it must keep an array or an object, as in ${rowLink(nested.seq)}.`;
  const recent = rewinds.filter(({ at }) => at > Date.now() - HOUR_MS);
  if (recent.length >= MOST_REWINDS_AN_HOUR)
    return say`Smithers allows ${MOST_REWINDS_AN_HOUR} rewinds of a run in an hour.`;
  return undefined;
}
