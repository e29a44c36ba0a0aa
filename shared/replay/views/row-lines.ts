import { leavesOf, shortName } from "../../analysis/active-states.ts";
import { type ExplainOptions, explain } from "../../analysis/explain.ts";
import { isTimeout } from "../../fold/sources.ts";
import { type Row, rowName } from "../../rows/row.ts";
import { isPlain } from "../../values/entries.ts";
import { preview } from "../../values/preview.ts";
import type { Fate } from "../fate.ts";
import type { Replay } from "../replay.ts";
import type { Track } from "../track.ts";

/** A row on one line. */
export interface RowLine {
  seq: number;
  kind: "signal" | "output" | "approval" | "timeout";
  name: string;
  events: string;
  fate: Fate | null;
  brief: string;
  /** The machine's state after it. */
  state: string;
  /** A callback broke a rule of the fold here. */
  breach: string | null;
}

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
  { mask }: ExplainOptions = {},
): RowLine {
  const row = replay.rows[index];
  const told = track && explain(replay, track, index + 1, { mask });
  const types = told?.verdicts.flatMap(({ event }) => event ?? []) ?? [];
  const main = told?.verdicts.findLast(({ fate }) => fate === told.fate);
  return {
    seq: row.seq,
    kind: kindOf(row),
    name: rowName(row),
    events: new Set(types).size === 1 && types.length > 1 ? `${types[0]} ×${types.length}` : types.join(", "),
    fate: told?.fate ?? null,
    brief: main?.brief ?? preview(mask ? mask(row.payload, ["payload"]) : row.payload),
    state: track ? stateText(track, index + 1) : "",
    breach: told?.breach
      ? told.breach.code === "FOLD_MUTATES_INPUT"
        ? "mutates its input"
        : "not deterministic"
      : null,
  };
}
