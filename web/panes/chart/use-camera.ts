import type { Viewport } from "@xyflow/react";
import { useEffect, useMemo, useRef, useState } from "react";
import { useStore } from "zustand";
import { useStable } from "../../controls/use-stable.ts";
import { type Box, boundsOf, fitScale, type Size } from "./layout/box.ts";
import type { Layout } from "./layout/lay-out.ts";
import { type ChartLink, setOpen } from "./link.ts";
import type { ChartOutline, ChartTarget } from "./outline.ts";
import type { LayoutState } from "./use-layout.ts";
import { fitted, LEGIBLE_ZOOM, showing, zoomed } from "./viewport.ts";

/** A chart that fits only below this zoom opens on its active state instead. */
const TINY_ZOOM = 0.4;

export interface Camera {
  /** Brings targets into view, opening what hides them. If they can't all be read at once, the first is shown. */
  reveal(targets: ChartTarget[], closely: boolean): void;
  /** The same at once, with nothing opened. */
  show(targets: ChartTarget[], closely: boolean): void;
  zoom(factor: number): void;
}

interface CameraInput extends LayoutState {
  outline: ChartOutline;
  link: ChartLink;
  pane: Size | null;
}

/** Where a target is drawn, or the collapsed state that hides it. For a container, its title. */
function boxOf(target: ChartTarget, layout: Layout, outline: ChartOutline): Box[] {
  const { kind, id } = target;
  const arrow = kind === "transition" && layout.arrows.find(({ pill }) => pill.transitions.some((t) => t.id === id));
  if (arrow) return [arrow.box];
  const [figure] = outline.lineage(outline.homeOf(target)).flatMap((state) => layout.figures.get(state) ?? []);
  return figure ? [{ ...figure.box, width: figure.face.width, height: figure.face.height }] : [];
}

export function useCamera(input: CameraInput, followed: readonly string[]): Camera {
  const { outline, link, pane, layout, busy, collapsed } = input;
  const [pendingReveal, setPendingReveal] = useState<{ targets: ChartTarget[]; closely: boolean } | null>(null);

  const move = (next: (now: Viewport, pane: Size, layout: Layout) => Viewport): void => {
    if (!pane || !layout) return;
    const now = link.getState().viewport ?? fitted(layout, pane);
    const viewport = next(now, pane, layout);
    if (viewport !== now) link.setState({ viewport });
  };
  const show = useStable((targets: ChartTarget[], closely: boolean) =>
    move((now, pane, layout) => {
      const boxes = targets.flatMap((target) => boxOf(target, layout, outline));
      if (boxes.length === 0) return now;
      const together = fitScale(boundsOf(boxes), pane) >= (closely ? LEGIBLE_ZOOM : now.zoom);
      return showing(together ? boundsOf(boxes) : boxes[0], now, pane, closely);
    }),
  );
  const zoom = useStable((factor: number) => move((now, pane) => zoomed(now, factor, pane)));
  const reveal = useStable((targets: ChartTarget[], closely: boolean) => {
    const around = new Set(targets.flatMap((target) => outline.lineage(outline.homeOf(target)).slice(1)));
    const shut = collapsed.filter((id) => around.has(id));
    if (shut.length > 0) setOpen(link, shut, true);
    // What is found is also selected, and the selection's own reveal must not undo the close look.
    setPendingReveal((pending) => ({ targets, closely: closely || pending?.closely === true }));
  });

  // Following only pans: opening a collapsed state would lay the chart out again in the middle of a scrub.
  const shape = useStore(link, (view) => view.shape);
  /** The shape of pane in which the chart was last opened. A new one resets the view, which then opens again. */
  const openedIn = useRef<Size | null>(undefined);
  const follow = useStable((ids: readonly string[]) => {
    if (!layout || !pane || ids.length === 0) return;
    const targets = ids.map((id): ChartTarget => ({ kind: "state", id }));
    const opens = !busy && openedIn.current !== link.getState().shape;
    show(targets, opens && fitted(layout, pane).zoom < TINY_ZOOM);
    if (opens) openedIn.current = link.getState().shape;
  });
  const isDrawn = layout !== null && pane !== null;
  useEffect(() => {
    if (isDrawn) follow(followed);
  }, [followed, isDrawn, follow]);
  useEffect(() => {
    if (!busy && openedIn.current !== shape) follow(followed);
  }, [followed, busy, shape, follow]);

  // After following, so that what the user asked for wins.
  useEffect(() => {
    if (!pendingReveal || busy) return;
    show(pendingReveal.targets, pendingReveal.closely);
    setPendingReveal(null);
  }, [pendingReveal, busy, show]);

  return useMemo(() => ({ reveal, show, zoom }), [reveal, show, zoom]);
}
