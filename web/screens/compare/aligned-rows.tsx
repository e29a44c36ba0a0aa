import { ChevronDown, ChevronRight } from "lucide-react";
import { type ReactElement, useCallback, useMemo, useState } from "react";
import type { Segment } from "../../../shared/analysis/compare/align-rows.ts";
import { type Both, otherSide, SIDES, type Side } from "../../../shared/analysis/compare/sides.ts";
import { looksAlike, type RowLine } from "../../../shared/queries/views/row-line.ts";
import type { RunView } from "../../../shared/queries/views/run-view.ts";
import { plural } from "../../../shared/values/preview.ts";
import { countUpTo } from "../../../shared/values/sorted.ts";
import { FATE_LOOKS, FateMark } from "../../controls/fate.tsx";
import { useListWindow, WindowedList } from "../../controls/virtual-list.tsx";
import { useLines } from "../../panes/rows/use-lines.ts";
import { useAnswer } from "../../state/use-answer.ts";
import { queries } from "../../state/worker/queries.ts";

interface AlignedRowsProps {
  segments: Segment[];
  views: Both<RunView>;
  machines: Both<string | null>;
  seqs: Both<number>;
  onSeek(seq: number, side: Side): void;
}

interface AlignedCellProps {
  seq: number;
  line: RowLine | undefined;
  /** What tells its payload from that of the row that faces it, where nothing else does. */
  difference: string | undefined;
  current: boolean;
  onClick(): void;
}

function seqRange({ seqs }: RunView, start: number, count: number): string {
  return count === 1 ? `${seqs[start]}` : `${seqs[start]}–${seqs[start + count - 1]}`;
}

function Cell({ seq, line, difference, current, onClick }: AlignedCellProps): ReactElement {
  const fate = line?.fate;
  return (
    <button type="button" className="row" aria-current={current || undefined} onClick={onClick}>
      <span className="muted seq">{seq}</span>
      <span className="clip aligned-name">
        {line?.actor ? `${line.actor.split("/").at(-1)} ` : <span className="aligned-kind">{line?.kind} </span>}
        {line?.name}
      </span>
      {fate && <FateMark fate={fate} />}
      {difference ? (
        <span className="clip muted" title={difference}>
          {difference}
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
  /** The line number at which each segment starts, and then the number of lines. */
  const starts = useMemo(() => {
    const sums = [0];
    for (const [index, { same, count }] of segments.entries()) {
      const isFolded = same && !unfolded.includes(index);
      const headings = same ? 1 : 0;
      sums.push(sums[index] + headings + (isFolded ? 0 : count));
    }
    return sums;
  }, [segments, unfolded]);
  /** An offset of -1 is a shared stretch's own line. */
  const itemAt = useCallback(
    (lineNumber: number) => {
      const index = countUpTo(starts, lineNumber) - 1;
      return { index, segment: segments[index], offset: lineNumber - starts[index] - Number(segments[index].same) };
    },
    [segments, starts],
  );
  const count = starts[segments.length];
  const list = useListWindow({ count, rowHeight: 24, focus: focusedLine() });
  const { from, to } = list;
  const items = useMemo(() => Array.from({ length: to - from }, (_, step) => itemAt(from + step)), [from, to, itemAt]);
  const indexes = useMemo(
    () =>
      SIDES.map((side) =>
        items.flatMap(({ segment, offset }) => (offset < 0 || segment[side] < 0 ? [] : segment[side] + offset)),
      ),
    [items],
  );
  /** By the index of A's row. */
  const { value: differences } = useAnswer("pairs", items, async () => {
    const facing = items.filter(({ segment }) => !segment.same && segment.a >= 0 && segment.b >= 0);
    const pairs = facing.map(({ segment, offset }) => ({ a: segment.a + offset, b: segment.b + offset }));
    const texts = await queries.comparePairs({ a: views.a.run.id, b: views.b.run.id, pairs });
    return new Map(pairs.map(({ a }, index) => [a, texts[index]]));
  });
  const lines = {
    a: useLines(views.a.run.id, machines.a, views.a, indexes[0]),
    b: useLines(views.b.run.id, machines.b, views.b, indexes[1]),
  };

  /** The line of the playhead that is further on, or of the folded stretch that holds its row. */
  function focusedLine(): number {
    const side = seqs.b > seqs.a ? "b" : "a";
    const row = countUpTo(views[side].seqs, seqs[side]) - 1;
    const index = segments.findIndex((each) => each[side] >= 0 && row >= each[side] && row < each[side] + each.count);
    if (index < 0) return 0;
    const segment = segments[index];
    const unfoldedLine = starts[index] + Number(segment.same) + row - segment[side];
    return Math.min(unfoldedLine, starts[index + 1] - 1);
  }

  function lineAt(lineNumber: number): ReactElement {
    const { index, segment, offset } = itemAt(lineNumber);
    if (offset < 0) {
      const open = unfolded.includes(index);
      const [inA, inB] = SIDES.map((side) => seqRange(views[side], segment[side], segment.count));
      return (
        <div key={lineNumber} className="aligned">
          <button
            type="button"
            className="row shared muted"
            aria-expanded={open}
            onClick={() => setUnfolded(open ? unfolded.filter((each) => each !== index) : [...unfolded, index])}
          >
            {open ? <ChevronDown size={12} /> : <ChevronRight size={12} />}
            {plural(segment.count, "shared row")} ({inA === inB ? inA : `A ${inA}, B ${inB}`})
          </button>
        </div>
      );
    }
    return (
      <div key={lineNumber} className="aligned" data-different={!segment.same || undefined}>
        {SIDES.map((side) => {
          const at = segment[side] + offset;
          const seq = views[side].seqs[at];
          const line = lines[side]?.get(at);
          const across = otherSide(side);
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
              line={line}
              difference={line && looksAlike(line, facing) ? differences?.get(segment.a + offset)?.[side] : undefined}
              current={seq === seqs[side]}
              onClick={() => onSeek(seq, side)}
            />
          );
        })}
      </div>
    );
  }

  return (
    <section className="column pane mono aligned-rows" aria-label="Rows, aligned">
      <h2 className="caption pane-title" style={{ fontFamily: "var(--sans)" }}>
        Rows, aligned
      </h2>
      <WindowedList list={list}>{items.map((_, step) => lineAt(from + step))}</WindowedList>
    </section>
  );
}
