import { create } from "zustand";
import { type AddressFormat, pathAddresses, type Route } from "./address.ts";

export type { Route };

/** Rewriting the address is slow, and browsers refuse a page that keeps doing so. So it waits for a pause this long. */
const ADDRESS_PAUSE_MS = 150;

interface RouteState {
  route: Route;
  format: AddressFormat;
  /** Whether the user has followed a link since the page was opened. */
  hasNavigated: boolean;
}

export const useRoute = create<RouteState>(() => ({
  route: { screen: "home" },
  format: pathAddresses,
  hasNavigated: false,
}));

/** Set while the address is behind the route. */
let pendingWrite: ReturnType<typeof setTimeout> | undefined;

function cancelPendingWrite(): void {
  clearTimeout(pendingWrite);
  pendingWrite = undefined;
}

/** Takes the route from the browser's address, now and after each Back or Forward. Called once at start-up. */
export function followAddress(format: AddressFormat): void {
  useRoute.setState({ format, route: format.read() });
  addEventListener("popstate", () => {
    cancelPendingWrite();
    useRoute.setState({ route: format.read() });
  });
}

export function hrefOf(route: Route): string {
  return useRoute.getState().format.hrefOf(route);
}

function writeAddress(): void {
  cancelPendingWrite();
  history.replaceState(null, "", hrefOf(useRoute.getState().route));
}

/** Goes somewhere that Back returns from. */
export function go(route: Route): void {
  if (pendingWrite !== undefined) writeAddress();
  const href = hrefOf(route);
  if (href !== hrefOf(useRoute.getState().route)) history.pushState(null, "", href);
  useRoute.setState({ route, hasNavigated: true });
}

/** Changes the selection without a new entry in the browser's history, as scrubbing does. */
export function shift(change: Partial<Route>): void {
  useRoute.setState(({ route }) => ({ route: { ...route, ...change } as Route }));
  cancelPendingWrite();
  pendingWrite = setTimeout(writeAddress, ADDRESS_PAUSE_MS);
}

/** Like `shift`, as a step that Back undoes. */
export function jump(change: Partial<Route>): void {
  go({ ...useRoute.getState().route, ...change } as Route);
}

/** The machine or actor that the address names. */
export function useChosenMachine(): string | undefined {
  return useRoute(({ route }) => ("machine" in route ? route.machine : undefined));
}
