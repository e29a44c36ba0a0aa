import type { Replay } from "../../replay/replay.ts";
import { type Change, changesOf } from "../../values/differences.ts";
import type { Problem } from "../../values/error.ts";
import { type Sentence, say, textOf } from "../../values/sentence.ts";
import { alignRows, countShared, type Segment } from "./align-rows.ts";
import { compareMachines, type MachineComparison } from "./compare-machines.ts";
import { sayEnds, sayFirstDifferentRow, sayShared, sayStates } from "./sentences.ts";

export interface Comparison {
  firstDifferentRow: number | null;
  machines: Record<string, MachineComparison>;
  input: Change[];
  headline: string;
  text: Sentence;
  message: string;
  segments: Segment[];
  /** Why either run has no states to compare. */
  errors: Problem[];
}

const MOST_INPUT_CHANGES = 200;

/** Whether the same input and rows give both runs the same states. */
function haveSameCode(a: Replay, b: Replay): boolean {
  const sameRows = a.record.run.holdsEvents === b.record.run.holdsEvents;
  return sameRows && a.file === b.file && a.program.workflow === b.program.workflow;
}

/** Compares by content: neither run need be a start of the other. */
export function compare(a: Replay, b: Replay): Comparison {
  const shared = countShared(a.rows, b.rows);
  const nextSeqs = [a, b].flatMap(({ rows }) => rows[shared]?.seq ?? []);
  const firstDifferentRow = nextSeqs.length > 0 ? Math.min(...nextSeqs) : null;
  const input = changesOf(a.scope.input, b.scope.input, MOST_INPUT_CHANGES);
  const alike = input.length === 0 && haveSameCode(a, b) ? shared : 0;
  const ids = new Set([...a.timelines.keys(), ...b.timelines.keys()]);
  const machines = Object.fromEntries([...ids].map((id) => [id, compareMachines(a, b, id, alike)]));

  const headline = sayShared(a, b, firstDifferentRow === null ? "all" : shared, input);
  const rows = firstDifferentRow === null ? [] : sayFirstDifferentRow(a, b, firstDifferentRow);
  const text = say`${rows}${sayStates(machines)}${sayEnds(a, b)}.`;
  return {
    firstDifferentRow,
    machines,
    input,
    segments: alignRows(a.rows, b.rows, shared),
    errors: [a, b].flatMap(({ problem }) => problem ?? []),
    headline,
    text,
    message: `${headline} ${textOf(text)}`,
  };
}
