import type { Replay } from "../../replay/replay.ts";
import { bareId } from "../../runs/node-id.ts";
import { type NewRow, rowName } from "../../runs/row.ts";
import { isPlain } from "../../values/entries.ts";
import { sampleOf } from "../../values/sample.ts";
import type { PlacedTask } from "../tasks/placed-task.ts";
import type { RehearsedNextRow } from "./next-rows.ts";

/** The table's latest payload makes a better start to edit than one made up from its schema. */
function payloadFor(replay: Replay, table: string): unknown {
  const { workflow, decoder } = replay.program;
  const latest = replay.scope.log.outputs(table).at(-1);
  return latest ? latest.payload : decoder.asStored(table, sampleOf(workflow?.tables.schemaOf(table)).value);
}

/** What could come next in a run without a machine: a result of each mounted task, in its first unfinished round. */
export function taskResultsAt(replay: Replay, tasks: PlacedTask[], position: number): RehearsedNextRow[] {
  const upTo = replay.seqAt(position);
  const unfinished = tasks.filter(({ seq, state }) => state !== "skipped" && (seq === null || seq > upTo));
  const firstById = new Map(unfinished.toReversed().map((task) => [bareId(task.id), task]));
  return (replay.renderAt(position)?.tasks ?? []).flatMap(({ id, table, kind }): RehearsedNextRow[] => {
    const task = firstById.get(id);
    if (!task || table === null) return [];
    const payload = payloadFor(replay, table);
    const row: NewRow = { kind: "output", table, nodeId: task.id, iteration: task.iteration, payload };
    const common = { description: null, kind: "resolve", taken: true, approval: kind === "approval" } as const;
    const offer = (verb: string, given: unknown): RehearsedNextRow => {
      return { ...common, label: `${verb} ${rowName(row)}`, row: { ...row, payload: given }, events: [] };
    };
    if (!common.approval || !isPlain(payload) || !("approved" in payload)) return [offer("Finish", payload)];
    return [offer("Approve", { ...payload, approved: true }), offer("Deny", { ...payload, approved: false })];
  });
}
