import type { Replay } from "../../../replay/replay.ts";
import type { RunFacts } from "../../../replay/runtime.ts";
import type { Remedy, Suggestion } from "../../../replay/suggestion.ts";
import { bareId } from "../../../runs/node-id.ts";
import type { SignalRow } from "../../../runs/row.ts";
import { type OpenTask, openTasksOf } from "../../../runs/standing.ts";
import { clockTime } from "../../../values/clock-time.ts";
import { sampleOf, variantsOf } from "../../../values/sample.ts";
import { command, type Sentence, say } from "../../../values/sentence.ts";
import { mountedTask } from "../mounted.ts";
import { branchPointAt, deliveryPlan, forkStart, sendAgain } from "./branch-plans.ts";
import { exactJson, withPlaceholders } from "./given-json.ts";
import { type CommandTarget, type PlanAction, RESUME } from "./plan.ts";
import { refusal, rehearsePlan } from "./rehearse-plan.ts";
import { signalData } from "./signal-data.ts";

/** A remedy as it applies to the run: what to do before the resume, if anything. */
interface Treatment {
  title: string;
  action?: PlanAction;
}

const IS_LIVE = say`The run is live, so it needs no resume unless it parks first.`;

function resumeTitle({ replay, rootTask }: CommandTarget): string {
  const [quota] = openTasksOf(replay.record.run.standing, "quota");
  const verb = rootTask ? "Resume the parent" : "Resume";
  if (!quota || quota.deadline?.hasPassed) return verb;
  return quota.deadline ? `${verb} after ${clockTime(quota.deadline.at)}` : `${verb} once the quota is back`;
}

function treatTask(replay: Replay, verb: Remedy["do"], task: OpenTask): Treatment | Suggestion | undefined {
  const { nodeId, iteration } = task;
  const mounted = mountedTask(replay, nodeId);
  if (verb === "ask-again") return { title: "Ask again, in a fork" };
  if (verb === "retry") {
    // Smithers skips a listener that is retried.
    return mounted?.kind === "wait" ? undefined : { title: "Retry", action: { do: verb, nodeId, iteration } };
  }
  if (verb === "answer") {
    const schema = replay.program.workflow?.tables.schemaOf(mounted?.table ?? "");
    const sample = sampleOf(schema).value;
    const data = { ...withPlaceholders(sample, sample, schema), values: [sample, ...variantsOf(schema)] };
    return { title: `Answer ${nodeId}`, action: { do: verb, nodeId, iteration, data } };
  }
  if (task.kind !== "approval" || task.decision || (verb !== "approve" && verb !== "deny")) return undefined;
  if (task.options.length > 0) {
    const reason = say`Smithers' command line can't make a choice, and ${command("smithers approve")} would store an empty one.`;
    return verb === "approve" ? refusal("Choose", reason) : undefined;
  }
  return { title: `${verb === "approve" ? "Approve" : "Deny"} ${nodeId}`, action: { do: verb, nodeId, iteration } };
}

function treatmentOf(target: CommandTarget, remedy: Remedy): Treatment | Suggestion | undefined {
  const { replay } = target;
  if (remedy.do === "resume") return { title: resumeTitle(target) };
  if (remedy.do === "signal") {
    return { title: `Send ${remedy.signalName}`, action: { ...remedy, data: signalData(replay, remedy.signalName) } };
  }
  if (remedy.do === "resend") {
    const row = replay.rows[replay.positionOf(remedy.seq) - 1] as SignalRow;
    return { title: `Send ${row.signalName} again`, action: sendAgain(row) };
  }
  const task = replay.record.run.standing?.tasks.find(
    ({ nodeId, isMounted }) => isMounted && bareId(nodeId) === bareId(remedy.nodeId),
  );
  return task && treatTask(replay, remedy.do, task);
}

/** The decisions and answers that the run has stored, and that a fork would lack. */
function storedDeliveries({ record }: Replay): PlanAction[] {
  return openTasksOf(record.run.standing, "approval", "question").flatMap((task): PlanAction[] => {
    const key = { nodeId: task.nodeId, iteration: task.iteration };
    if (task.kind === "question") {
      return task.answer === null ? [] : [{ do: "answer", ...key, data: exactJson(JSON.parse(task.answer)) }];
    }
    if (!task.decision || task.options.length > 0) return [];
    const { approved, by, note } = task.decision;
    return [{ do: approved ? "approve" : "deny", ...key, by, note }];
  });
}

/** A fork runs a failed task afresh, so it needs no retry. */
async function inFork(
  target: CommandTarget,
  title: string,
  name: string,
  deliveries: PlanAction[],
): Promise<Suggestion> {
  const point = await branchPointAt(target, target.replay.rows.length);
  if (Array.isArray(point)) return refusal(title, point);
  const given = [...point.signals, ...deliveries.filter((action) => action.do !== "retry")];
  const plan = deliveryPlan(target, forkStart(target, point.frame, name), given);
  return plan ? rehearsePlan(target, title, plan, point.note) : refusal(title, say`A fork would not ask for this.`);
}

export async function suggestRemedy(
  target: CommandTarget,
  remedy: Remedy,
  { edit }: RunFacts,
): Promise<Suggestion | undefined> {
  const treatment = treatmentOf(target, remedy);
  if (!treatment || "outcome" in treatment) return treatment;
  const { title, action } = treatment;
  const actions = action ? [action] : [];
  const { replay, root, site } = target;
  if (remedy.do === "ask-again") return inFork(target, title, "asked-again", []);

  const owner = root.standing?.owner;
  const isRunning = owner?.state === "live" || owner?.state === "silent";
  if (isRunning) {
    // Its own process will notice, and Smithers refuses a second one.
    const isDelivery = action !== undefined && action.do !== "retry";
    return isDelivery ? rehearsePlan(target, title, { start: { from: "here" }, actions }, IS_LIVE) : undefined;
  }
  if (site.move && site.move.kind !== "elsewhere") {
    return inFork(target, `${title}, in a fork`, "moved", [...storedDeliveries(replay), ...actions]);
  }
  const note: Sentence = edit ? say`The workflow was edited since the run last started, and the edit ${edit}.` : [];
  const all = action?.do === "retry" ? actions : [...actions, RESUME];
  return rehearsePlan(target, title, { start: { from: "here" }, actions: all }, note);
}
