import type { Replay } from "../../../replay/replay.ts";
import type { RecipeChange, WayBack } from "../../../replay/runtime.ts";
import type { Suggestion } from "../../../replay/suggestion.ts";
import { type NewRow, rowName } from "../../../runs/row.ts";
import { isPlain } from "../../../values/entries.ts";
import { code, type Sentence, say } from "../../../values/sentence.ts";
import { mountedTask } from "../mounted.ts";
import { type BranchPoint, branchPointAt, deliveryPlan, forkStart, rewindObstacle } from "./branch-plans.ts";
import { exactJson, withPlaceholders } from "./given-json.ts";
import { changedInput, sayPassedOver } from "./held-frame.ts";
import type { CommandTarget, GivenJson, PlanAction, PlanStart } from "./plan.ts";
import { refusal, rehearsePlan } from "./rehearse-plan.ts";
import { signalSchemaOf } from "./signal-data.ts";

const REWIND_WARNING =
  "A rewind deletes the run's later rows and runs their compensations, and in a jj repository it also restores the " +
  "working copy, which removes files made since. Smithers asks first.";

/** A what-if in Smithers' terms: how far to go back, and what to give the run there. */
interface Detour {
  position: number;
  /** For the fork's label. */
  name: string;
  /** Absent where the run is only to be taken back, and not resumed. */
  deliveries?: PlanAction[];
  input?: Record<string, unknown>;
}

function decisionOf(row: NewRow & { kind: "output" }, sample: unknown): PlanAction | Sentence {
  const { nodeId, iteration, payload } = row;
  if (!isPlain(payload) || typeof payload.approved !== "boolean") {
    return say`Smithers' command line can't make a selection or a ranking.`;
  }
  const typed = (name: string): string | undefined => {
    const isSample = isPlain(sample) && sample[name] === payload[name];
    return typeof payload[name] === "string" && !isSample ? payload[name] : undefined;
  };
  return { do: payload.approved ? "approve" : "deny", nodeId, iteration, note: typed("note"), by: typed("decidedBy") };
}

/** Gives the reason where no command writes such a row. */
function deliveryOf(replay: Replay, position: number, row: NewRow, sample: unknown): PlanAction | Sentence {
  const given = (schema: unknown): GivenJson =>
    sample === undefined ? exactJson(row.payload) : withPlaceholders(row.payload, sample, schema);
  if (row.kind === "signal") {
    const { signalName, correlationId } = row;
    if (signalName.trim() === "") return say`A signal needs a name.`;
    const schema = signalSchemaOf(replay, signalName);
    const isEmpty = !schema && JSON.stringify(row.payload) === "{}";
    return { do: "signal", signalName, correlationId, data: isEmpty ? exactJson({}) : given(schema) };
  }
  const { nodeId, iteration, table } = row;
  const task = mountedTask(replay, nodeId, position);
  if (task?.kind === "approval" && !task.handling.guardsWork) return decisionOf(row, sample);
  if (task?.kind !== "human") return say`Only ${code(rowName(row))} itself can write this row, so no command does.`;
  return { do: "answer", nodeId, iteration, data: given(replay.program.workflow?.tables.schemaOf(table)) };
}

function plainDetour(replay: Replay, seq: number): Detour {
  return { position: replay.positionOf(seq), name: seq < 0 ? "start" : `row-${seq}` };
}

function detourOf(replay: Replay, seq: number, change: RecipeChange | undefined): Detour | Sentence {
  const position = replay.positionOf(seq);
  if (!change) return plainDetour(replay, seq);
  const { edit, sample } = change;
  if (edit.op === "move") return say`No command moves a row.`;
  if (edit.op === "input") {
    return { position, name: "input", deliveries: [], input: changedInput(replay, edit.input, replay.scope.input) };
  }
  // To have had another row, or none, the run must go back to before it.
  const from = edit.op === "insert" ? replay.positionOf(edit.after) : replay.positionOf(edit.seq) - 1;
  const old = replay.rows[from];
  if (edit.op === "drop") return { position: from, name: `before-${rowName(old)}`, deliveries: [] };
  const row = edit.op === "insert" ? edit.row : { ...old, payload: edit.payload };
  const delivery = deliveryOf(replay, from, row, sample);
  if (Array.isArray(delivery)) return delivery;
  return {
    position: from,
    name: delivery.do === "signal" ? rowName(row) : `${delivery.do}-${rowName(row)}`,
    deliveries: [delivery],
  };
}

function recipe(
  target: CommandTarget,
  title: string,
  start: PlanStart,
  { signals, note }: BranchPoint,
  { deliveries }: Detour,
): Suggestion {
  const plan = deliveries ? deliveryPlan(target, start, [...signals, ...deliveries]) : { start, actions: signals };
  if (!plan) return refusal(title, say`From that frame, Smithers would not ask for this.`);
  const suggestion = rehearsePlan(target, title, plan, note);
  const isRewind = start.from === "rewind" && (suggestion.command ?? suggestion.template) !== undefined;
  return isRewind ? { ...suggestion, outcome: say`${suggestion.outcome} ${REWIND_WARNING}` } : suggestion;
}

function rewindRecipe(target: CommandTarget, point: BranchPoint, detour: Detour): Suggestion {
  const { frame } = point;
  const obstacle = rewindObstacle(target, frame);
  if (obstacle) return refusal("Rewind", obstacle);
  const isDecided = (action: PlanAction): boolean =>
    "nodeId" in action && frame.decided.some(({ nodeId }) => nodeId === action.nodeId);
  if (detour.deliveries?.some(isDecided))
    return refusal("Rewind", say`After a rewind, Smithers repeats the old answer.`);
  return recipe(target, `Rewind to frame ${frame.frameNo}`, { from: "rewind", frame }, point, detour);
}

function forkRecipe(target: CommandTarget, point: BranchPoint, detour: Detour): Suggestion {
  const { frame, signals } = point;
  const owner = frame.runId === target.replay.record.run.id ? "" : ` of ${frame.runId}`;
  const catchUp = signals.length > 0 ? `, and send the ${signals.length === 1 ? "signal" : "signals"} since` : "";
  const start = forkStart(target, frame, detour.name, detour.input);
  return recipe(target, `Fork at frame ${frame.frameNo}${owner}${catchUp}`, start, point, detour);
}

/** A fork, which leaves the run as it is, and then a rewind. */
export async function recipes(target: CommandTarget, seq: number, change?: RecipeChange): Promise<Suggestion[]> {
  const detour = detourOf(target.replay, seq, change);
  if (Array.isArray(detour)) return [refusal("Fork", detour)];
  const point = await branchPointAt(target, detour.position);
  if (Array.isArray(point)) return [refusal("Fork", point)];
  const fork = forkRecipe(target, point, detour);
  // Only a fork can be given another input.
  return detour.input ? [fork] : [fork, rewindRecipe(target, point, detour)];
}

export async function goBack(target: CommandTarget, way: WayBack, seq: number, frameNo?: number): Promise<Suggestion> {
  const detour = plainDetour(target.replay, seq);
  const point = await branchPointAt(target, detour.position, frameNo);
  if (Array.isArray(point)) return refusal(way === "fork" ? "Fork" : "Rewind", point);
  const suggestion = (way === "fork" ? forkRecipe : rewindRecipe)(target, point, detour);
  if (frameNo === undefined || frameNo === point.frame.frameNo) return suggestion;
  const reason = sayPassedOver(await target.access.reader.history(target.replay.record.run.id), frameNo);
  return { ...suggestion, outcome: say`${reason} Frame ${point.frame.frameNo} is used instead. ${suggestion.outcome}` };
}
