import { LRUCache } from "lru-cache";
import { type RefObject, useEffect, useLayoutEffect, useMemo, useState } from "react";
import { useStore } from "zustand";
import { runElk } from "./elk.ts";
import type { Size } from "./layout/box.ts";
import { type Layout, layOut } from "./layout/lay-out.ts";
import { pageMeasure } from "./layout/measure.ts";
import type { SceneRequest } from "./layout/scene.ts";
import type { ChartLink } from "./link.ts";
import type { ChartOutline } from "./outline.ts";
import { roomIn } from "./viewport.ts";

/** A layout is kept until a side of the pane has changed by this factor, and stayed so for a moment. */
const RESHAPE = 1.4;
const SETTLE_MS = 250;

const layouts = new LRUCache<string, { shape: Size; layout: Promise<Layout> }>({ max: 24 });

function alike(a: Size, b: Size): boolean {
  return [a.width / b.width, a.height / b.height].every((ratio) => ratio < RESHAPE && ratio > 1 / RESHAPE);
}

/** What takes room besides the machine itself. */
export type Extras = Pick<SceneRequest, "findings" | "counted" | "showsActions">;

function layoutFor({ chart, key }: ChartOutline, collapsed: string[], extras: Extras, shape: Size): Promise<Layout> {
  const name = JSON.stringify([collapsed, extras]) + key;
  const known = layouts.get(name);
  if (known && alike(known.shape, shape)) return known.layout;
  const request = { ...extras, chart, collapsed: new Set(collapsed), pane: roomIn(shape), engine: runElk };
  const layout = pageMeasure().then((measure) => layOut({ ...request, measure }));
  layouts.set(name, { shape, layout });
  return layout;
}

/** The element's size, once it has one. Large changes are passed on to the link, for a new layout. */
export function usePane(element: RefObject<HTMLElement | null>, link: ChartLink): Size | null {
  const [pane, setPane] = useState<Size | null>(null);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([{ contentRect }]) => {
      const { width, height } = contentRect;
      if (width > 0 && height > 0) setPane({ width, height });
    });
    observer.observe(element.current as HTMLElement);
    return () => observer.disconnect();
  }, [element]);
  useEffect(() => {
    const { shape } = link.getState();
    if (!pane || (shape && alike(shape, pane))) return;
    if (!shape) return link.setState({ shape: pane });
    const timer = setTimeout(() => link.setState({ shape: pane, viewport: null }), SETTLE_MS);
    return () => clearTimeout(timer);
  }, [pane, link]);
  return pane;
}

export interface LayoutState {
  /** The last one finished for this machine, which stays on show while the next is made. */
  layout: Layout | null;
  busy: boolean;
  failure: string | null;
  collapsed: string[];
}

export function useLayout(outline: ChartOutline, link: ChartLink, extras: Extras): LayoutState {
  const shape = useStore(link, (view) => view.shape);
  const opened = useStore(link, (view) => view.opened);
  const collapsed = useMemo(() => outline.collapsed(opened), [outline, opened]);
  const wanted = useMemo(
    () => shape && layoutFor(outline, collapsed, extras, shape),
    [outline, collapsed, extras, shape],
  );
  const [done, setDone] = useState<{ of: unknown; layout: Layout | null; failure: string | null } | null>(null);
  useEffect(() => {
    let current = true;
    wanted?.then(
      (layout) => current && setDone({ of: wanted, layout, failure: null }),
      (error) => current && setDone({ of: wanted, layout: null, failure: String(error) }),
    );
    return () => {
      current = false;
    };
  }, [wanted]);
  const layout = done?.layout?.figures.has(outline.chart.states[0].id) ? done.layout : null;
  return { layout, busy: !done || done.of !== wanted, failure: done?.failure ?? null, collapsed };
}
