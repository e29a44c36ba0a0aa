import { type ReactElement, type ReactNode, useEffect, useLayoutEffect, useRef, useState } from "react";

interface VirtualListProps {
  count: number;
  rowHeight: number;
  /** The row to keep in view. The list moves when `focusKey`, or else this, changes. */
  focus: number;
  focusKey?: unknown;
  onRange?(from: number, to: number): void;
  /** Gives the rows from `from` up to `to`, each `rowHeight` tall. */
  children(from: number, to: number): ReactNode;
}

/** Browsers cap an element's height, so past this one pixel of scrolling stands for several of rows. */
const TALLEST = 8_000_000;
/** A short list is rendered whole, so that the browser's own search finds every row. */
const RENDERED_WHOLE = 60;
const SPARE_ROWS = 6;

export function VirtualList({
  count,
  rowHeight,
  focus,
  focusKey = focus,
  onRange,
  children,
}: VirtualListProps): ReactElement {
  const scroller = useRef<HTMLDivElement>(null);
  const [height, setHeight] = useState(0);
  const [scrollTop, setScrollTop] = useState(0);
  const full = count * rowHeight;
  const ratio = full > TALLEST ? (full - height) / (TALLEST - height) : 1;
  const top = scrollTop * ratio;
  const whole = count <= RENDERED_WHOLE;
  const to = whole ? count : Math.min(count, Math.ceil((top + height) / rowHeight) + SPARE_ROWS);
  const from = whole ? 0 : Math.max(0, Math.min(to, Math.floor(top / rowHeight)) - SPARE_ROWS);

  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => setHeight(entry.contentRect.height));
    observer.observe(scroller.current as HTMLElement);
    return () => observer.disconnect();
  }, []);
  // biome-ignore lint/correctness/useExhaustiveDependencies: scrolling by hand must not bring the list back.
  useLayoutEffect(() => {
    if (focus < 0 || height === 0) return;
    const margin = Math.min(rowHeight, Math.max(0, height - rowHeight) / 2);
    const wanted = Math.min(Math.max(top, (focus + 1) * rowHeight + margin - height), focus * rowHeight - margin);
    const next = Math.round(Math.max(0, Math.min(wanted, full - height)) / ratio);
    if (next === scrollTop) return;
    (scroller.current as HTMLElement).scrollTop = next;
    setScrollTop(next);
  }, [focusKey, height]);
  useEffect(() => onRange?.(from, to), [from, to, onRange]);

  return (
    <div ref={scroller} className="grow scroll" onScroll={({ currentTarget }) => setScrollTop(currentTarget.scrollTop)}>
      <div style={{ height: Math.min(full, TALLEST), overflow: "clip" }}>
        <div style={{ translate: `0 ${scrollTop + from * rowHeight - top}px` }}>{children(from, to)}</div>
      </div>
    </div>
  );
}
