import type { Viewport } from "@xyflow/react";
import { create, createStore, type StoreApi } from "zustand";
import { preferences } from "../../state/preferences.ts";
import type { Size } from "./layout/box.ts";

const ACTIONS_KEY = "chart-actions";

interface View {
  /** The size of pane that the layout is made for. It follows the real one only in large steps. */
  shape: Size | null;
  /** The states that the user has opened or closed. */
  opened: ReadonlyMap<string, boolean>;
  /** Null until the view is moved, and the chart fits its pane till then. */
  viewport: Viewport | null;
  following: boolean;
}

/** How a chart is being looked at. Charts that share one have the same layout, collapsed states, pan and zoom. */
export type ChartLink = StoreApi<View>;

export function createChartLink(): ChartLink {
  return createStore<View>(() => ({ shape: null, opened: new Map(), viewport: null, following: true }));
}

/** Undefined until the user chooses in this page. Earlier choices can't be read yet while modules load. */
const useActionsChoice = create<boolean | undefined>(() => undefined);

/** One choice holds for all charts. */
export function useShowsActions(): boolean {
  return useActionsChoice() ?? preferences.getItem(ACTIONS_KEY) !== "hidden";
}

export function showActions(link: ChartLink, showsActions: boolean): void {
  preferences.setItem(ACTIONS_KEY, showsActions ? "shown" : "hidden");
  useActionsChoice.setState(showsActions, true);
  link.setState({ viewport: null });
}

export function setOpen(link: ChartLink, ids: readonly string[], open: boolean): void {
  link.setState(({ opened }) => ({ opened: new Map([...opened, ...ids.map((id) => [id, open] as const)]) }));
}
