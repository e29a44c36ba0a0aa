import { type ReactElement, useCallback, useMemo, useState } from "react";
import type { RunView } from "../../../shared/queries/views/run-view.ts";
import { countUpTo } from "../../../shared/values/sorted.ts";
import { VirtualList } from "../../controls/virtual-list.tsx";
import { type RunSession, useSession } from "../../state/run-session.ts";
import { Line } from "./line.tsx";
import { useLines } from "./use-lines.ts";

interface LinesProps {
  session: RunSession;
  view: RunView;
  /** The indexes of the rows to list. Without it, all are listed. */
  matches: Int32Array | undefined;
}

export function Lines({ session, view, matches }: LinesProps): ReactElement {
  const machine = useSession(session, ({ moment }) => moment?.machine ?? null);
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
  const tagOf = (seq: number): string => {
    if (view.hypothetical.includes(seq)) return "what-if";
    return inherited && seq <= inherited.upTo && !inherited.except.includes(seq) ? "inherited" : "";
  };
  const listedUpToPlayhead = matches ? countUpTo(matches, position - 1) : position;
  const focus = Math.max(0, listedUpToPlayhead - 1);
  return (
    <VirtualList count={count} rowHeight={24} focus={focus} focusKey={`${focus} ${matches?.length}`} onRange={onRange}>
      {(first, end) =>
        Array.from({ length: end - first }, (_, offset) => {
          const index = indexAt(first + offset);
          const seq = view.seqs[index];
          return (
            <Line key={index} seq={seq} line={lines?.get(index)} current={index === position - 1} tag={tagOf(seq)} />
          );
        })
      }
    </VirtualList>
  );
}
