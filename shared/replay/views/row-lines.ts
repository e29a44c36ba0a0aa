import { leavesOf, shortName } from "../../analysis/active-states.ts";
import { type ExplainOptions, explain } from "../../analysis/explain.ts";
import { isTimeout } from "../../fold/sources.ts";
import { type Row, rowName } from "../../rows/row.ts";
import { isPlain } from "../../values/entries.ts";
import { preview } from "../../values/preview.ts";
import type { Replay } from "../replay.ts";
import type { Track } from "../track.ts";
import type { RowLine } from "./row-line.ts";

export function kindOf(row: Row): RowLine["kind"] {
  if (row.kind === "signal") return "signal";
  if (isTimeout(row.payload)) return "timeout";
  return isPlain(row.payload) && "approved" in row.payload && "decidedBy" in row.payload ? "approval" : "output";
}

export function stateText(track: Track, position: number): string {
  return leavesOf(track, track.configurationAt(position)?.active ?? [])
    .map(shortName)
    .join(", ");
}

export function rowLine(
  replay: Replay,
  track: Track | undefined,
  index: number,
  { mask, payloads }: ExplainOptions & { payloads?: boolean },
): RowLine {
  const row = replay.rows[index];
  const told = track && explain(replay, track, index + 1, { mask });
  const types = told?.verdicts.flatMap(({ event }) => event ?? []) ?? [];
  const main = told?.verdicts.findLast(({ fate }) => fate === told.fate);
  const payload = payloads || !main ? preview(mask ? mask(row.payload, ["payload"]) : row.payload, 200) : undefined;
  return {
    seq: row.seq,
    kind: kindOf(row),
    name: rowName(row),
    events: new Set(types).size === 1 && types.length > 1 ? `${types[0]} ×${types.length}` : types.join(", "),
    fate: told?.fate ?? null,
    brief: main?.brief ?? payload ?? "",
    payload,
    state: track ? stateText(track, index + 1) : "",
    breach: told?.breach
      ? told.breach.code === "FOLD_MUTATES_INPUT"
        ? "mutates its input"
        : "not deterministic"
      : null,
  };
}
