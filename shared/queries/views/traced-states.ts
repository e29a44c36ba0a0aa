import { explain } from "../../analysis/explain/explain.ts";
import { uncertainAt } from "../../analysis/uncertain-at.ts";
import type { Doubts } from "../../analysis/uncertainty.ts";
import type { Configuration, Cursor } from "../../machine/xstate/configuration.ts";
import { FATE_NUMBERS, FATES } from "../../replay/fate.ts";
import type { MachineTimeline } from "../../replay/machine-timeline.ts";
import type { Replay } from "../../replay/replay.ts";
import { remembered } from "../../values/groups.ts";
import { toJson } from "../../values/json.ts";
import { type Mask, unmasked } from "../../values/mask.ts";
import { textOf } from "../../values/sentence.ts";
import { contextChanges } from "./context-changes.ts";

export interface StateForm {
  doubts: Doubts;
  /** After the first state, `changes` stands in place of `context`. */
  changes?: boolean;
  /** The state before the first, where that was written earlier. */
  before?: Cursor;
  mask?: Mask;
}

const json = JSON.stringify;

function explanationText(replay: Replay, timeline: MachineTimeline, position: number, mask: Mask): string {
  const row = replay.rows[position - 1];
  if (replay.takerOf(position, timeline) !== timeline && row.kind === "signal") return `It went to ${row.actor}.`;
  const { verdicts = [], breach } = explain(replay, timeline, position, { mask }) ?? {};
  const sentences = verdicts.map(({ text, fate, brief }) =>
    fate === "blocked" ? `${textOf(text)} ${brief}.` : textOf(text),
  );
  if (breach) sentences.push(textOf(breach.text));
  return sentences.join(" ");
}

export function isStart(timeline: MachineTimeline, position: number): boolean {
  return position === 0 || timeline.configurationAt(position - 1) === undefined;
}

/** Writes the field `context`. Most rows leave it as it was, so its text is kept. */
function wholeContextWriter({ mask = unmasked }: StateForm): (context: unknown) => string {
  let lastContext: unknown;
  let text = "";
  return (context) => {
    if (context !== lastContext || text === "") text = `"context":${json(toJson(mask(context, [])))}`;
    lastContext = context;
    return text;
  };
}

function changesWriter(form: StateForm): (context: unknown) => string {
  let changesTo = form.before && contextChanges(form.before.context, form.mask);
  return (context) => {
    if (changesTo) return `"changes":${json(changesTo(context))}`;
    changesTo = contextChanges(context, form.mask);
    return wholeContextWriter(form)(context);
  };
}

/** Writes a machine's states as JSON text. It must be given them in order. */
export function stateWriter(
  replay: Replay,
  timeline: MachineTimeline,
  form: StateForm,
): (position: number, cursor: Cursor) => string {
  const { doubts, mask = unmasked } = form;
  const valueTexts = new Map<Configuration, string>();
  const folded = timeline.refusal ? undefined : replay.folded.get(timeline.id)?.result;
  const breached = new Set(folded?.fold ? folded.breaches().map(({ seq }) => seq) : []);
  const contextField = form.changes ? changesWriter(form) : wholeContextWriter(form);
  return (position, { configuration, context, result }) => {
    const seq = replay.seqAt(position);
    const isOnlyStart = isStart(timeline, position) && !(replay.system && timeline.eventsAt(position).length > 0);
    const fate = isOnlyStart ? undefined : timeline.fateAt(position);
    const fateText = fate === undefined ? "null" : `"${FATES[fate]}"`;
    const valueText = remembered(valueTexts, configuration, () => json(configuration.value));
    let fields = `"seq":${seq},"fate":${fateText},"value":${valueText},${contextField(context)},"status":"${configuration.status}"`;
    if (configuration.status === "done" && result !== undefined) fields += `,"output":${json(toJson(result))}`;
    if (configuration.status === "error" && replay.system) fields += `,"error":${json(toJson(result))}`;
    const needsExplaining = fate !== undefined && (fate > FATE_NUMBERS.updated || breached.has(seq));
    if (needsExplaining) fields += `,"explanation":${json(explanationText(replay, timeline, position, mask))}`;
    const uncertain = uncertainAt(doubts, timeline.id, position);
    if (uncertain) fields += `,"uncertain":${json(uncertain)}`;
    return `{${fields}}`;
  };
}
