import { type Note, recordOf } from "../../machine/recording.ts";
import type { RecordedRow, RowCause } from "../../replay/actor-system.ts";
import { FATES } from "../../replay/fate.ts";
import type { Row, SignalRow } from "../../runs/row.ts";
import type { RecordedSystem } from "./recorded-system.ts";

const MOST_CAUSES = 8;
const MOST_LIVES = 20;

function causesOf({ replay, recording }: RecordedSystem, row: Row): RowCause[] {
  // A what-if moves the rows from its edit on, and they no longer follow from one another.
  const firstEdited = Math.min(...Object.values(recording.replayed ?? {}));
  const causes: RowCause[] = [];
  let effect = row;
  while (causes.length < MOST_CAUSES && effect.seq < firstEdited) {
    const { cause } = recordOf(effect);
    if (cause === -1) causes.push({ seq: -1, event: null, sender: null });
    const earlier = replay.rows[replay.positionOf(cause ?? -1) - 1] as SignalRow | undefined;
    if (!earlier || earlier.seq !== cause) break;
    causes.push({ seq: cause, event: earlier.signalName, sender: earlier.sender ?? null });
    effect = earlier;
  }
  return causes;
}

function lifeIn(note: Note): RecordedRow["lives"] {
  if (note.kind === "start") return [{ actor: note.actor, change: "started" }];
  const status = note.kind === "state" ? note.state.status : undefined;
  return note.kind === "state" && status
    ? [{ actor: note.actor, change: status === "active" ? "started" : status }]
    : [];
}

export function recordedRow(system: RecordedSystem, position: number): RecordedRow {
  const row = system.replay.rows[position - 1] as SignalRow;
  const actor = row.actor ?? "";
  const { actions = [], before = [], during = [] } = system.isReplayedAt(actor, row.seq) ? {} : recordOf(row);
  return {
    actor,
    logic: system.actors[system.receivers.cells[position - 1]]?.start.logic ?? "other",
    sender: row.sender ?? null,
    fate: FATES[system.fates.cells[position - 1]],
    causes: causesOf(system, row),
    actions,
    lives: [...before, ...during].flatMap(lifeIn).slice(0, MOST_LIVES),
  };
}
