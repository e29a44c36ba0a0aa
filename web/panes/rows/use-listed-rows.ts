import { useCallback, useMemo, useState } from "react";
import type { RowLine } from "../../../shared/queries/views/row-line.ts";
import type { RunView } from "../../../shared/queries/views/run-view.ts";
import { plural } from "../../../shared/values/preview.ts";
import { countUpTo } from "../../../shared/values/sorted.ts";
import { type RunSession, useSession } from "../../state/run-session.ts";
import { useLines } from "./use-lines.ts";

export interface ListedRowsProps {
  session: RunSession;
  view: RunView;
  /** The machine whose fates are told. */
  machine: string | null;
  /** The indexes of the rows to list. Without it, all are listed. */
  matches: Int32Array | undefined;
}

export interface ListedRow {
  seq: number;
  /** Undefined until the worker has answered. */
  line: RowLine | undefined;
  current: boolean;
  tag: string;
}

interface ListedRows {
  /** For a `VirtualList`, which then keeps the playhead's row in view. */
  list: { count: number; focus: number; focusKey: string; onRange(first: number, end: number): void };
  /** Of the rows on screen. */
  indexes: number[];
  indexAt(lineNumber: number): number;
  rowAt(index: number): ListedRow;
}

/** Fetches the rows that a list has on screen. */
export function useListedRows({ session, view, machine, matches }: ListedRowsProps): ListedRows {
  const position = useSession(session, ({ moment }) => moment?.position ?? 0);
  const inherited = useSession(session, ({ history }) => history?.inherited);
  const [[from, to], setRange] = useState([0, 0]);
  const onRange = useCallback((first: number, end: number) => setRange([first, end]), []);
  const indexAt = useCallback((lineNumber: number) => (matches ? matches[lineNumber] : lineNumber), [matches]);
  const count = matches?.length ?? view.seqs.length;
  const indexes = useMemo(
    () => Array.from({ length: Math.max(0, Math.min(to, count) - from) }, (_, offset) => indexAt(from + offset)),
    [from, to, count, indexAt],
  );
  const lines = useLines(session.run, machine, view, indexes);

  function tagOf(index: number): string {
    const seq = view.seqs[index];
    const gap = view.system?.gaps.find((each) => each.position === index + 1);
    if (gap) return `after ${plural(gap.rows, "lost row")}`;
    if (view.hypothetical.includes(seq)) return "what-if";
    return inherited && seq <= inherited.upTo && !inherited.except.includes(seq) ? "inherited" : "";
  }

  const listedUpToPlayhead = matches ? countUpTo(matches, position - 1) : position;
  const focus = Math.max(0, listedUpToPlayhead - 1);
  return {
    list: { count, focus, focusKey: `${focus} ${matches?.length}`, onRange },
    indexes,
    indexAt,
    rowAt: (index) => ({
      seq: view.seqs[index],
      line: lines?.get(index),
      current: index === position - 1,
      tag: tagOf(index),
    }),
  };
}
