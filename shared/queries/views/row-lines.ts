import { leavesOf, shortName } from "../../analysis/active-states.ts";
import { type ExplainOptions, explain } from "../../analysis/explain/explain.ts";
import type { Verdict } from "../../analysis/explain/verdict.ts";
import type { Breach } from "../../fold/fold-error.ts";
import { isTimeout } from "../../fold/sources.ts";
import type { MachineTimeline } from "../../replay/machine-timeline.ts";
import type { Replay } from "../../replay/replay.ts";
import { type Row, rowName } from "../../runs/row.ts";
import { isPlain } from "../../values/entries.ts";
import { fieldsLine } from "../../values/fields-line.ts";
import { unmasked } from "../../values/mask.ts";
import type { RowLine } from "./row-line.ts";

const PAYLOAD_WIDTH = 200;

const BREACH_NAMES: Record<Breach["code"], string> = {
  FOLD_MUTATES_INPUT: "mutates its input",
  FOLD_NOT_DETERMINISTIC: "not deterministic",
};

export function kindOf({ kind, payload }: Row): RowLine["kind"] {
  if (kind === "signal") return "signal";
  if (isTimeout(payload)) return "timeout";
  const isDecision = isPlain(payload) && "approved" in payload && "decidedBy" in payload;
  return isDecision ? "approval" : "output";
}

export function stateText(timeline: MachineTimeline, position: number): string {
  const active = timeline.configurationAt(position)?.active ?? [];
  return leavesOf(timeline, active).map(shortName).join(", ");
}

function eventsText(verdicts: Verdict[]): string {
  const types = verdicts.flatMap(({ event }) => event ?? []);
  const repeatsOne = types.length > 1 && new Set(types).size === 1;
  return repeatsOne ? `${types[0]} ×${types.length}` : types.join(", ");
}

export function rowLine(
  replay: Replay,
  timeline: MachineTimeline | undefined,
  index: number,
  { mask = unmasked, withoutCode, payloads }: ExplainOptions & { payloads?: boolean },
): RowLine {
  const row = replay.rows[index];
  const taker = replay.takerOf(index + 1, timeline);
  const explanation = explain(replay, timeline, index + 1, { mask, withoutCode, isForList: true });
  const { fate = null, verdicts = [], breach } = explanation ?? {};
  const main = verdicts.findLast((verdict) => verdict.fate === fate);
  const payload = payloads || !main ? fieldsLine(mask(row.payload, ["payload"]), PAYLOAD_WIDTH) : undefined;
  // In a recording, a row that changes nothing is there for its actions.
  const isForActions = fate === "updated" && explanation?.changes.length === 0;
  const actions = isForActions ? replay.system?.rowAt(index + 1).actions.join(", ") : undefined;
  return {
    seq: row.seq,
    kind: kindOf(row),
    name: rowName(row),
    ...(row.kind === "signal" && row.actor !== undefined && { actor: row.actor, sender: row.sender }),
    events: eventsText(verdicts),
    fate,
    destination: main?.destination ?? null,
    brief: actions ? `ran ${actions}` : (main?.brief ?? payload ?? ""),
    payload,
    state: taker ? stateText(taker, index + 1) : "",
    breach: breach ? BREACH_NAMES[breach.code] : null,
  };
}
