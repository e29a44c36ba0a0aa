import type { FileCache } from "../../replay/file-cache.ts";
import type { Replay } from "../../replay/replay.ts";
import type { StoredRow } from "../../runs/row.ts";
import type { RunReader } from "../../runs/run-reader.ts";
import type { WhatIf } from "../../runs/what-if.ts";
import { type WhatIfRun, whatIfRun } from "./what-if-run.ts";

/** A what-if that is stored nowhere, replayed from the very rows that saving it would store. */
export async function replayWhatIf(
  { reader, files }: { reader: RunReader; files: FileCache },
  whatIf: WhatIf,
): Promise<{ made: WhatIfRun; replay: Replay }> {
  const record = await reader.record(whatIf.parent);
  const rows: StoredRow[] = [];
  for await (const page of reader.pages(whatIf.parent, 0)) rows.push(...page.rows);
  const made = whatIfRun(whatIf, { record, rows });
  const replay = await files.startReplay(made.record);
  replay.append(replay.decode(made.rows));
  return { made, replay: replay.settle() };
}
