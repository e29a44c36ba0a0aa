import { ChevronDown, ChevronRight } from "lucide-react";
import { type ReactElement, useCallback, useMemo, useState } from "react";
import type { Segment } from "../../../shared/analysis/compare/align-rows.ts";
import { looksAlike, type RowLine } from "../../../shared/queries/views/row-line.ts";
import type { RunView } from "../../../shared/queries/views/run-view.ts";
import { plural } from "../../../shared/values/preview.ts";
import { countUpTo } from "../../../shared/values/sorted.ts";
import { FATE_LOOKS, FateMark } from "../../controls/fate.tsx";
import { VirtualList } from "../../controls/virtual-list.tsx";
import { useLines } from "../../panes/rows/use-lines.ts";

export const SIDES = ["a", "b"] as const;
export type Side = (typeof SIDES)[number];

interface AlignedRowsProps {
  segments: Segment[];
  views: Record<Side, RunView>;
  machines: Record<Side, string | null>;
  seqs: Record<Side, number>;
  onSeek(seq: number, side: Side): void;
}

interface CellProps {
  seq: number;
  line: RowLine | undefined;
  /** The row that faces it, where the two differ. */
  other: RowLine | undefined;
  current: boolean;
  onClick(): void;
}

function Cell({ seq, line, other, current, onClick }: CellProps): ReactElement {
  const fate = line?.fate;
  return (
    <button type="button" className="row" aria-current={current || undefined} onClick={onClick}>
      <span className="muted seq">{seq}</span>
      <span className="clip aligned-name">{line && `${line.kind} ${line.name}`}</span>
      {fate && <FateMark fate={fate} />}
      {line && looksAlike(line, other) ? (
        <span className="clip muted" title={line.payload}>
          {line.payload}
        </span>
      ) : (
        fate && <span className={`clip ${FATE_LOOKS[fate].tone}`}>{fate === "moved" ? `→ ${line.state}` : fate}</span>
      )}
    </button>
  );
}

/** The two runs' rows side by side. Each stretch that they share is folded into one line until it is opened. */
export function AlignedRows({ segments, views, machines, seqs, onSeek }: AlignedRowsProps): ReactElement {
  const [unfolded, setUnfolded] = useState<number[]>([]);
  const starts = useMemo(() => {
    const sums = [0];
    for (const [index, { same, count }] of segments.entries())
      sums.push(sums[index] + (same ? 1 + (unfolded.includes(index) ? count : 0) : count));
    return sums;
  }, [segments, unfolded]);
  /** An offset of -1 is a shared stretch's own line. */
  const itemAt = useCallback(
    (place: number) => {
      const index = countUpTo(starts, place) - 1;
      return { index, segment: segments[index], offset: place - starts[index] - Number(segments[index].same) };
    },
    [segments, starts],
  );
  const count = starts[segments.length];
  const [[from, to], setRange] = useState([0, 0]);
  const onRange = useCallback((first: number, end: number) => setRange([first, end]), []);
  const indexes = useMemo(() => {
    const items = Array.from({ length: Math.max(0, Math.min(to, count) - from) }, (_, k) => itemAt(from + k));
    return SIDES.map((side) =>
      items.flatMap(({ segment, offset }) => (offset < 0 || segment[side] < 0 ? [] : segment[side] + offset)),
    );
  }, [from, to, count, itemAt]);
  const lines = {
    a: useLines(views.a.run.id, machines.a, views.a, indexes[0]),
    b: useLines(views.b.run.id, machines.b, views.b, indexes[1]),
  };

  const lead = seqs.b > seqs.a ? "b" : "a";
  const row = countUpTo(views[lead].seqs, seqs[lead]) - 1;
  const holding = segments.findIndex(
    (segment) => segment[lead] >= 0 && row >= segment[lead] && row < segment[lead] + segment.count,
  );
  const focus =
    holding < 0
      ? 0
      : Math.min(
          starts[holding + 1] - 1,
          starts[holding] + Number(segments[holding].same) + row - segments[holding][lead],
        );

  function lineAt(place: number): ReactElement {
    const { index, segment, offset } = itemAt(place);
    if (offset < 0) {
      const open = unfolded.includes(index);
      const [first, last] = [segment.a, segment.a + segment.count - 1].map((at) => views.a.seqs[at]);
      return (
        <div key={place} className="aligned">
          <button
            type="button"
            className="row shared muted"
            aria-expanded={open}
            onClick={() => setUnfolded(open ? unfolded.filter((each) => each !== index) : [...unfolded, index])}
          >
            {open ? <ChevronDown size={12} /> : <ChevronRight size={12} />}
            {plural(segment.count, "shared row")} ({first === last ? first : `${first}–${last}`})
          </button>
        </div>
      );
    }
    return (
      <div key={place} className="aligned" data-different={!segment.same || undefined}>
        {SIDES.map((side) => {
          const at = segment[side] + offset;
          const seq = views[side].seqs[at];
          const across = side === "a" ? "b" : "a";
          const facing = segment[across] < 0 ? undefined : lines[across]?.get(segment[across] + offset);
          if (segment[side] < 0)
            return (
              <span key={side} className="row muted">
                {index === segments.length - 1 && offset === 0 ? "(no more rows)" : ""}
              </span>
            );
          return (
            <Cell
              key={side}
              seq={seq}
              line={lines[side]?.get(at)}
              other={segment.same ? undefined : facing}
              current={seq === seqs[side]}
              onClick={() => onSeek(seq, side)}
            />
          );
        })}
      </div>
    );
  }

  return (
    <section className="column pane mono" aria-label="Rows, aligned">
      <h2 className="caption pane-title" style={{ fontFamily: "var(--sans)" }}>
        Rows, aligned
      </h2>
      <VirtualList count={count} rowHeight={24} focus={focus} onRange={onRange}>
        {(first, end) => Array.from({ length: end - first }, (_, k) => lineAt(first + k))}
      </VirtualList>
    </section>
  );
}
