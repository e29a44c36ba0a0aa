import { explain } from "../../analysis/explain.ts";
import { textOf } from "../../analysis/sentence.ts";
import { toJson } from "../../values/json.ts";
import { FATE_NUMBERS, FATES } from "../fate.ts";
import type { Replay } from "../replay.ts";
import type { Track } from "../track.ts";

// The JSON of `trace`. It crosses to the caller as text, a page at a time, as a long run's is large.

/** Items of a JSON list, without its brackets, and the index of the first that didn't fit. */
export interface JsonPage {
  text: string;
  next: number;
}

const PAGE_CHARACTERS = 500_000;

export function rowsJson({ rows, scope }: Replay, from: number): JsonPage {
  const entries: string[] = [];
  for (let size = 0; size < PAGE_CHARACTERS && from + entries.length < rows.length; ) {
    const row = rows[from + entries.length];
    entries.push(JSON.stringify(scope.actor ? { ...row, payload: toJson(row.payload) } : row));
    size += entries[entries.length - 1].length;
  }
  return { text: entries.join(","), next: from + entries.length };
}

/** The states from that position on. A row that did nothing, or broke a rule, says why. */
export function statesJson(replay: Replay, track: Track, from: number): JsonPage {
  const entries: string[] = [];
  let size = 0;
  const values = new Map<unknown, string>();
  let [lastContext, contextText]: [unknown, string] = [undefined, ""];
  const breached = new Set(track.refusal ? [] : track.whole.fold?.breaches.keys());
  const last = track.scan(from, replay.rows.length, (position, { configuration, context, result }) => {
    const seq = replay.seqAt(position);
    const fate = position === 0 ? undefined : track.fates.cells[position - 1];
    if (context !== lastContext) [lastContext, contextText] = [context, JSON.stringify(toJson(context))];
    if (!values.has(configuration)) values.set(configuration, JSON.stringify(configuration.value));
    let more =
      configuration.status === "done" && result !== undefined ? `,"output":${JSON.stringify(toJson(result))}` : "";
    if (fate !== undefined && (fate > FATE_NUMBERS.updated || breached.has(seq))) {
      const told = explain(replay, track, position);
      const sentences = (told?.verdicts ?? []).map(
        (each) => textOf(each.text) + (each.fate === "blocked" ? ` ${each.brief}.` : ""),
      );
      if (told?.breach) sentences.push(textOf(told.breach.text));
      more += `,"explanation":${JSON.stringify(sentences.join(" "))}`;
    }
    const fateText = fate === undefined ? "null" : `"${FATES[fate]}"`;
    entries.push(
      `{"seq":${seq},"fate":${fateText},"value":${values.get(configuration)},"context":${contextText},"status":"${configuration.status}"${more}}`,
    );
    size += entries[entries.length - 1].length;
    return size >= PAGE_CHARACTERS;
  });
  return { text: entries.join(","), next: (last ?? replay.rows.length) + 1 };
}
