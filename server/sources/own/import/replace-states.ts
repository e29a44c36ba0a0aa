import type { SavedStates } from "../../../../shared/runs/saved-states.ts";
import { STATE_FIELDS, stateFieldsBySeq } from "../jsonl.ts";
import type { SavedFile } from "./saved-run.ts";
import { splitFields, splitLines } from "./split-items.ts";

/** The line with `fields` in place of its states. All else stays byte for byte, as parsing could round a number. */
function withStates(line: Buffer, fields: string): Buffer {
  const [open, close] = [line.indexOf("{") + 1, line.lastIndexOf("}")];
  const texts = Array.from(splitFields(line.subarray(open, close)), String);
  const others = texts.filter((text) => !STATE_FIELDS.includes(Object.keys(JSON.parse(`{${text}}`))[0]));
  return Buffer.concat([line.subarray(0, open), Buffer.from(others.join(",") + fields), line.subarray(close)]);
}

/** The file with these states, and the number of lines that this changes. */
export function replaceStates(
  bytes: Buffer,
  { run, lines }: SavedFile,
  states: SavedStates,
): { bytes: Buffer; changed: number } {
  const before = stateFieldsBySeq(run.states);
  const after = stateFieldsBySeq(states);
  const changedSeqs = [...lines.keys()].filter((seq) => before.get(seq) !== after.get(seq) || !run.states);
  const fieldsByLine = new Map(changedSeqs.map((seq) => [lines.get(seq), after.get(seq) ?? ""]));
  const parts: Buffer[] = [];
  let copied = 0;
  let changed = 0;
  for (const { start, end, line } of splitLines(bytes)) {
    const fields = fieldsByLine.get(line);
    if (fields === undefined) continue;
    const old = bytes.subarray(start, end);
    const next = withStates(old, fields);
    if (!next.equals(old)) changed++;
    parts.push(bytes.subarray(copied, start), next);
    copied = end;
  }
  return { bytes: Buffer.concat([...parts, bytes.subarray(copied)]), changed };
}
