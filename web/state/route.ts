import { create } from "zustand";
import { report } from "../worker/inspectors.ts";

/** Without `at`, the last row. `atB` is set where the two runs are scrubbed apart. */
export type Route =
  | { screen: "home" }
  | { screen: "run"; run: string; at?: number; machine?: string }
  | { screen: "compare"; a: string; b: string; at?: number; atB?: number; machine?: string }
  | { screen: "machines"; file?: string; machine?: string };

/** Browsers ignore a page that rewrites its address many times a second. */
const ADDRESS_EVERY_MS = 110;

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

let pause: ReturnType<typeof setTimeout> | undefined;
let behind = false;

function writeAddress(): void {
  behind = false;
  history.replaceState(null, "", hrefOf(useRoute.getState().route));
  pause = setTimeout(() => {
    pause = undefined;
    if (behind) writeAddress();
  }, ADDRESS_EVERY_MS);
}

/** Goes somewhere that Back returns from. */
export function go(route: Route): void {
  if (behind) writeAddress();
  if (hrefOf(route) !== hrefOf(useRoute.getState().route)) history.pushState(null, "", hrefOf(route));
  useRoute.setState({ route });
}

/** Changes the selection in place, as scrubbing does. */
export function shift(change: Partial<Route>): void {
  useRoute.setState(({ route }) => ({ route: { ...route, ...change } as Route }));
  if (pause === undefined) writeAddress();
  else behind = true;
}

/** Like `shift`, as a step that Back undoes. */
export function jump(change: Partial<Route>): void {
  go({ ...useRoute.getState().route, ...change } as Route);
}

addEventListener("popstate", () => {
  behind = false;
  useRoute.setState({ route: parse() });
});
