import { create } from "zustand";
import { report } from "./worker/queries.ts";

/** Without `at`, the last row. `atB` is set where the two runs are scrubbed apart. */
export type Route =
  | { screen: "home" }
  | { screen: "run"; run: string; at?: number; machine?: string }
  | { screen: "compare"; a: string; b: string; at?: number; atB?: number; machine?: string }
  | { screen: "machines"; file?: string; machine?: string };

/** Browsers refuse a page that keeps rewriting its address, so after a burst it is rewritten only this often. */
const ADDRESS_EVERY_MS = 125;
const ADDRESS_BURST = 20;

function parse(): Route {
  // An exported page is a file, so there the selection is in the fragment.
  const query = new URLSearchParams(report ? location.hash.slice(1) : location.search);
  const text = (name: string): string | undefined => query.get(name) ?? undefined;
  const seq = (name: string): number | undefined => (/^-?\d+$/.test(text(name) ?? "") ? Number(text(name)) : undefined);
  const place = { at: seq("at"), machine: text("machine") };
  if (report) return { screen: "run", run: report.view.run.id, ...place };
  const [screen, a, b] = location.pathname.split("/").slice(1).map(decodeURIComponent);
  if (screen === "runs" && a) return { screen: "run", run: a, ...place };
  if (screen === "compare" && b) return { screen, a, b, ...place, atB: seq("atB") };
  return screen === "machines" ? { screen, file: text("file"), machine: place.machine } : { screen: "home" };
}

export function hrefOf(route: Route): string {
  const { screen, run, a, b, ...rest } = route as Record<string, string | number | undefined>;
  const given = ["file", "at", "atB", "machine"].flatMap((name) =>
    rest[name] === undefined ? [] : [[name, String(rest[name])]],
  );
  const query = new URLSearchParams(given).toString().replaceAll("%2F", "/");
  if (report) return `#${query}`;
  const parts = { home: [], run: ["runs", run], compare: ["compare", a, b], machines: ["machines"] }[
    screen as Route["screen"]
  ];
  return `/${parts.map((part) => encodeURIComponent(part as string)).join("/")}${query && `?${query}`}`;
}

export const useRoute = create<{ route: Route }>(() => ({ route: parse() }));

let lagging: ReturnType<typeof setTimeout> | undefined;
/** When the rewrites so far will have been paid for. */
let paidAt = 0;

function writeAddress(): void {
  clearTimeout(lagging);
  lagging = undefined;
  paidAt = Math.max(paidAt, performance.now()) + ADDRESS_EVERY_MS;
  history.replaceState(null, "", hrefOf(useRoute.getState().route));
}

/** Goes somewhere that Back returns from. */
export function go(route: Route): void {
  if (lagging !== undefined) writeAddress();
  if (hrefOf(route) !== hrefOf(useRoute.getState().route)) history.pushState(null, "", hrefOf(route));
  useRoute.setState({ route });
}

/** Changes the selection in place, as scrubbing does. */
export function shift(change: Partial<Route>): void {
  useRoute.setState(({ route }) => ({ route: { ...route, ...change } as Route }));
  const wait = paidAt - performance.now() - ADDRESS_BURST * ADDRESS_EVERY_MS;
  if (wait <= 0) writeAddress();
  else lagging ??= setTimeout(writeAddress, wait + ADDRESS_EVERY_MS);
}

/** Like `shift`, as a step that Back undoes. */
export function jump(change: Partial<Route>): void {
  go({ ...useRoute.getState().route, ...change } as Route);
}

addEventListener("popstate", () => {
  clearTimeout(lagging);
  lagging = undefined;
  useRoute.setState({ route: parse() });
});
