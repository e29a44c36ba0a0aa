import { LRUCache } from "lru-cache";
import { type RefObject, useEffect, useLayoutEffect, useMemo, useState } from "react";
import { useStore } from "zustand";
import { runElk, runElkBriefly } from "./elk.ts";
import type { LayOutGraph } from "./layout/band.ts";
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

interface LayoutJob {
  shape: Size;
  /** Plain, if the engine is slow. */
  first: Promise<Layout>;
  /** Plain only if the engine has failed. */
  last: Promise<Layout>;
  /** What `last` gave. With it, going back to a machine draws its chart in place of the other, with no blank between. */
  finished?: Layout;
}

const jobs = new LRUCache<string, LayoutJob>({ max: 24 });

function alike(a: Size, b: Size): boolean {
  return [a.width / b.width, a.height / b.height].every((ratio) => ratio < RESHAPE && ratio > 1 / RESHAPE);
}

/** What takes room besides the machine itself. */
export type Extras = Pick<SceneRequest, "findings" | "counted" | "showsActions">;

function jobFor({ chart, key }: ChartOutline, collapsed: string[], extras: Extras, shape: Size): LayoutJob {
  const name = JSON.stringify([collapsed, extras]) + key;
  const known = jobs.get(name);
  if (known && alike(known.shape, shape)) return known;
  const request = { ...extras, chart, collapsed: new Set(collapsed), pane: roomIn(shape) };
  const layOutWith = async (engine: LayOutGraph): Promise<Layout> =>
    layOut({ ...request, engine, measure: await pageMeasure() });
  const first = layOutWith(runElkBriefly);
  const last = first.then((layout) => (layout.plain ? layOutWith(runElk) : layout));
  // A failure isn't kept, so the next visit tries again.
  const forget = (): boolean => jobs.delete(name);
  const job: LayoutJob = { shape, first, last };
  last.then((layout) => {
    if (layout.plain) forget();
    else job.finished = layout;
  }, forget);
  jobs.set(name, job);
  return job;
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
  /** The layout is a plain one, which gives way when the engine answers. */
  awaitsEngine: boolean;
  failure: string | null;
  collapsed: string[];
}

interface LayoutOutcome {
  of: LayoutJob;
  layout?: Layout;
  awaitsEngine?: boolean;
  failure?: string;
}

export function useLayout(outline: ChartOutline, link: ChartLink, extras: Extras, pane: Size | null): LayoutState {
  const shape = useStore(link, (view) => view.shape) ?? pane;
  const opened = useStore(link, (view) => view.opened);
  const collapsed = useMemo(() => outline.collapsed(opened), [outline, opened]);
  const wanted = useMemo(() => shape && jobFor(outline, collapsed, extras, shape), [outline, collapsed, extras, shape]);
  const [shown, setShown] = useState<LayoutOutcome>();
  useEffect(() => {
    if (!wanted) return;
    let current = true;
    const show = (outcome: Omit<LayoutOutcome, "of">): void => {
      if (current) setShown({ of: wanted, ...outcome });
    };
    const fail = (error: unknown): void => show({ failure: String(error) });
    wanted.first.then((layout) => show({ layout, awaitsEngine: layout.plain }), fail);
    wanted.last.then((layout) => show({ layout }), fail);
    return () => {
      current = false;
    };
  }, [wanted]);
  const done: LayoutOutcome | undefined = wanted?.finished ? { of: wanted, layout: wanted.finished } : shown;
  const layout = done?.layout?.figures.has(outline.chart.states[0].id) ? done.layout : null;
  const { awaitsEngine = false, failure = null } = done ?? {};
  return { layout, busy: done?.of !== wanted, awaitsEngine, failure, collapsed };
}
