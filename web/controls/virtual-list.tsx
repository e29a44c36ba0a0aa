import {
  type CSSProperties,
  type ReactElement,
  type ReactNode,
  type RefObject,
  useLayoutEffect,
  useReducer,
  useRef,
  useState,
} from "react";

interface ListShape {
  count: number;
  rowHeight: number;
  /** The row to keep in view. After a scroll by hand, the list stays where it is until `focusKey` changes. */
  focus: number;
  focusKey?: unknown;
}

/** The rows of a list that are drawn, from `from` up to `to`, and where. */
export interface ListWindow {
  from: number;
  to: number;
  scroller: RefObject<HTMLDivElement | null>;
  onScroll(): void;
  style: CSSProperties;
}

/** Browsers cap an element's height, so past this one pixel of scrolling stands for several of rows. */
const TALLEST = 8_000_000;
/** A short list is rendered whole, so that the browser's own search finds every row. */
const RENDERED_WHOLE = 60;
const SPARE_ROWS = 4;

export function useListWindow({ count, rowHeight, focus, focusKey = focus }: ListShape): ListWindow {
  const scroller = useRef<HTMLDivElement>(null);
  const [height, setHeight] = useState(0);
  const [, redraw] = useReducer((turn: number) => turn + 1, 0);
  const full = count * rowHeight;
  const ratio = full > TALLEST ? (full - height) / (TALLEST - height) : 1;
  // Where the list is meant to be. The element catches up just before the frame, which saves a layout on each step.
  const scroll = useRef({ scrollTop: 0, focusKey: undefined as unknown, aim: "", byHand: false, frame: 0 }).current;
  const aim = `${focus} ${height}`;
  const followsFocus = scroll.focusKey !== focusKey || (scroll.aim !== aim && !scroll.byHand);
  if (focus >= 0 && height > 0 && followsFocus) {
    const margin = Math.min(rowHeight, Math.max(0, height - rowHeight) / 2);
    const least = (focus + 1) * rowHeight + margin - height;
    // A row of the first screen is shown with all that is above it.
    const wanted = least <= 0 ? 0 : Math.min(Math.max(scroll.scrollTop * ratio, least), focus * rowHeight - margin);
    Object.assign(scroll, {
      focusKey,
      aim,
      byHand: false,
      scrollTop: Math.round(Math.max(0, Math.min(wanted, full - height)) / ratio),
    });
  }
  const { scrollTop } = scroll;
  const top = scrollTop * ratio;
  const whole = count <= RENDERED_WHOLE;
  const to = whole ? count : Math.min(count, Math.ceil((top + height) / rowHeight) + SPARE_ROWS);
  const from = whole ? 0 : Math.max(0, Math.min(to, Math.floor(top / rowHeight)) - SPARE_ROWS);

  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => setHeight(entry.contentRect.height));
    observer.observe(scroller.current as HTMLElement);
    return () => observer.disconnect();
  }, []);
  // biome-ignore lint/correctness/useExhaustiveDependencies: only a move of our own must be passed on to the element.
  useLayoutEffect(() => {
    scroll.frame ||= requestAnimationFrame(() => {
      scroll.frame = 0;
      scroller.current?.scrollTo(0, scroll.scrollTop);
    });
  }, [scroll.focusKey, scroll.aim]);

  function onScroll(): void {
    const now = scroll.frame === 0 ? scroller.current?.scrollTop : undefined;
    if (now === undefined || now === scroll.scrollTop) return;
    Object.assign(scroll, { scrollTop: now, byHand: true });
    redraw();
  }

  const paddingTop = Math.max(0, scrollTop + from * rowHeight - top);
  return { from, to, scroller, onScroll, style: { height: Math.min(full, TALLEST), paddingTop } };
}

/** Its children are the window's rows, each `rowHeight` tall. */
export function WindowedList({ list, children }: { list: ListWindow; children: ReactNode }): ReactElement {
  return (
    <div ref={list.scroller} className="virtual-list grow scroll" onScroll={list.onScroll}>
      <div style={list.style}>{children}</div>
    </div>
  );
}

/** For a list whose owner needn't know which rows are drawn. */
export function VirtualList(props: ListShape & { children(from: number, to: number): ReactNode }): ReactElement {
  const list = useListWindow(props);
  return <WindowedList list={list}>{props.children(list.from, list.to)}</WindowedList>;
}
