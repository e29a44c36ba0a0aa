import { useMemo } from "react";
import type { RowLine } from "../../../shared/queries/views/row-line.ts";
import type { RunView } from "../../../shared/queries/views/run-view.ts";
import { plural } from "../../../shared/values/preview.ts";
import { countUpTo } from "../../../shared/values/sorted.ts";
import { type ListWindow, useListWindow } from "../../controls/virtual-list.tsx";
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
  /** It keeps the playhead's row in view. */
  list: ListWindow;
  /** Of the rows that are drawn. */
  indexes: number[];
  /** The index of the row that is kept in view. */
  focused: number;
  rowAt(index: number): ListedRow;
}

/** Fetches the rows that a list has on screen. */
export function useListedRows({ session, view, machine, matches }: ListedRowsProps, rowHeight: number): ListedRows {
  const position = useSession(session, ({ moment }) => moment?.position ?? 0);
  const inherited = useSession(session, ({ history }) => history?.inherited);
  const count = matches?.length ?? view.seqs.length;
  const listedUpToPlayhead = matches ? countUpTo(matches, position - 1) : position;
  const focus = Math.max(0, listedUpToPlayhead - 1);
  const list = useListWindow({ count, rowHeight, focus, focusKey: `${focus} ${matches?.length}` });
  const { from, to } = list;
  const indexes = useMemo(
    () => Array.from({ length: to - from }, (_, offset) => (matches ? matches[from + offset] : from + offset)),
    [from, to, matches],
  );
  const lines = useLines(session.run, machine, view, indexes);

  function tagOf(index: number): string {
    const seq = view.seqs[index];
    const gap = view.system?.gaps.find((each) => each.position === index + 1);
    if (gap) return `after ${plural(gap.rows, "lost row")}`;
    if (view.hypothetical.includes(seq)) return "what-if";
    return inherited && seq <= inherited.upTo && !inherited.except.includes(seq) ? "inherited" : "";
  }

  return {
    list,
    indexes,
    focused: matches ? matches[focus] : focus,
    rowAt: (index) => ({
      seq: view.seqs[index],
      line: lines?.get(index),
      current: index === position - 1,
      tag: tagOf(index),
    }),
  };
}
