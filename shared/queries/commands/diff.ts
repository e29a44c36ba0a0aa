import * as z from "zod/mini";
import { compare } from "../../analysis/compare/compare.ts";
import { sharedMachine } from "../../analysis/compare/sides.ts";
import { isLoadFailure } from "../../replay/run-error.ts";
import { sameKey } from "../../runs/row.ts";
import { type Change, changesOf } from "../../values/changes.ts";
import { errorOf } from "../../values/error.ts";
import type { Mask } from "../../values/mask.ts";
import { chooseMachines } from "../choose-machine.ts";
import type { QueryContext } from "../context.ts";
import { compareAt } from "../page/compare-queries.ts";
import { uncertainAtEnd } from "../page/run-queries.ts";
import { ONLY_MACHINE, query } from "../query.ts";

/** `mask` is for the differences in `json`, which can't be masked apart from their wholes. */
export async function diffReport(
  context: QueryContext,
  { a, b, machine }: { a: string; b: string; machine?: string },
  mask?: Mask,
) {
  const [left, right] = await Promise.all([context.replay(a), context.replay(b)]);
  const comparison = compare(left, right, machine, mask);
  const loadFailure = comparison.errors.find(isLoadFailure);
  if (loadFailure) throw errorOf(loadFailure);
  const all = Object.keys(comparison.machines).map((id) => ({ id }));
  const ids = chooseMachines(all, machine).map(({ id }) => id);

  /** Null asks for no machine, on the side that lacks this one. */
  const sideOf = async (run: string, id: string): Promise<{ run: string; machine: string | null }> => {
    const { timelines } = await context.replay(run);
    return { run, machine: timelines.has(id) ? id : null };
  };
  const ends: { id: string; context: Change[] }[] = [];
  for (const id of ids) {
    const changes = await compareAt.answer(context, { a: await sideOf(a, id), b: await sideOf(b, id) });
    ends.push({ id, context: changes.context });
  }

  const { message, firstDifferentRow, segments } = comparison;
  const machines = Object.fromEntries(ids.map((id) => [id, comparison.machines[id]]));
  const input = comparison.input.map((change) => ({ path: change.path, a: change.a, b: change.b }));
  const shown = machine ?? sharedMachine([...left.timelines.keys()], [...right.timelines.keys()]);
  const doubted = {
    a: await uncertainAtEnd(context.reader, left, machine),
    b: await uncertainAtEnd(context.reader, right, machine),
  };
  const uncertain = doubted.a || doubted.b ? doubted : undefined;
  const pair = segments.find((segment) => !segment.same);
  const [rowOfA, rowOfB] = pair ? [left.rows[pair.a], right.rows[pair.b]] : [];
  const areOfOneKind = rowOfA && rowOfB && sameKey(rowOfA, rowOfB);
  return {
    json: { a, b, message, firstDifferentRow, machines, input, uncertain },
    segments,
    input: comparison.input,
    /** How the first rows that differ do so, where they are of the same task or signal. */
    firstPayloads: areOfOneKind ? { seq: rowOfA.seq, changes: changesOf(rowOfA.payload, rowOfB.payload) } : undefined,
    /** How each machine's context differs at the two ends. */
    ends,
    /** Whose fates to show beside each run's rows. */
    sides: shown === undefined ? [{ run: a }, { run: b }] : [await sideOf(a, shown), await sideOf(b, shown)],
  };
}

export const diff = query({ a: z.string(), b: z.string(), ...ONLY_MACHINE }, (context, input) =>
  diffReport(context, input),
);
