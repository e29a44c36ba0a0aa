import type { ExplainOptions } from "../../analysis/explain/explain.ts";
import type { CodeLocation } from "../../machine/locate/code-location.ts";
import { assigners } from "../../machine/xstate/builtins.ts";
import { resolve } from "../../machine/xstate/implementations.ts";
import type { ActorSystem, RecordedRow, RowCheck } from "../../replay/actor-system.ts";
import type { Replay } from "../../replay/replay.ts";

/** What a recording adds to a moment. */
export interface RecordedMoment {
  /** Null at the start. */
  row: RecordedRow | null;
  /** For each of the row's actions, where it is written. */
  actionLocations: (CodeLocation | null)[];
  check: RowCheck;
}

export function recordedMoment(
  replay: Replay,
  system: ActorSystem,
  position: number,
  { locator, mask }: ExplainOptions,
): RecordedMoment {
  const row = position > 0 ? system.rowAt(position) : null;
  const machine = row && replay.timelines.get(row.actor)?.machine;

  function locate(action: string): CodeLocation | null {
    const implementation = machine && resolve(machine, "actions", action).implementation;
    if (!implementation || !locator) return null;
    return locator.callback(assigners(implementation)[0] ?? implementation);
  }

  return { row, actionLocations: row?.actions.map(locate) ?? [], check: system.checkRow(position, mask) };
}
