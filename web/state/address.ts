// How a route is written in the browser's address, and read back.

export type RunViewName = "chart" | "tasks" | "sequence";

/** What is shown of a run's tasks. Without `attempt`, the task's last is. */
interface TaskSelection {
  view?: RunViewName;
  task?: string;
  attempt?: number;
}

/** What is selected on a chart, by its id. At most one is set. */
export interface ChartSelection {
  state?: string;
  transition?: string;
}

/** Without `at`, the last row is shown. `atB` is set where two runs are scrubbed apart. */
export type Route =
  | { screen: "home" }
  | ({ screen: "run"; run: string; at?: number; frame?: number; machine?: string } & TaskSelection & ChartSelection)
  | ({ screen: "compare"; a: string; b: string; at?: number; atB?: number; machine?: string } & TaskSelection)
  | ({ screen: "machines"; file?: string; machine?: string; mode?: "coverage" } & ChartSelection);

export interface AddressFormat {
  /** The route that the browser's address stands for. */
  read(): Route;
  hrefOf(route: Route): string;
}

/** The fields of a route that are written as parameters, in this order. */
const PARAMETERS = ["file", "at", "atB", "frame", "machine", "mode", "view", "task", "attempt", "state", "transition"];

function parametersOf(route: Route): string {
  const fields: Record<string, string | number | undefined> = { ...route };
  const parameters = new URLSearchParams();
  for (const name of PARAMETERS) {
    if (fields[name] !== undefined) parameters.set(name, String(fields[name]));
  }
  return parameters.toString().replaceAll("%2F", "/");
}

function textIn(parameters: URLSearchParams, name: string): string | undefined {
  return parameters.get(name) || undefined;
}

function seqIn(parameters: URLSearchParams, name: string): number | undefined {
  const text = parameters.get(name) ?? "";
  return /^-?\d{1,15}$/.test(text) ? Number(text) : undefined;
}

function selectionIn(parameters: URLSearchParams): TaskSelection {
  const view = parameters.get("view");
  return {
    view: view === "chart" || view === "tasks" || view === "sequence" ? view : undefined,
    task: textIn(parameters, "task"),
    attempt: seqIn(parameters, "attempt"),
  };
}

function chartSelectionIn(parameters: URLSearchParams): ChartSelection {
  return { state: textIn(parameters, "state"), transition: textIn(parameters, "transition") };
}

/** A segment that isn't well encoded, such as `100%`, stands for itself. */
function decodeSegment(segment: string): string {
  try {
    return decodeURIComponent(segment);
  } catch {
    return segment;
  }
}

function runRoute(run: string, parameters: URLSearchParams): Route {
  return {
    screen: "run",
    run,
    at: seqIn(parameters, "at"),
    frame: seqIn(parameters, "frame"),
    machine: textIn(parameters, "machine"),
    ...selectionIn(parameters),
    ...chartSelectionIn(parameters),
  };
}

function segmentsOf(route: Route): string[] {
  if (route.screen === "run") return ["runs", route.run];
  if (route.screen === "compare") return ["compare", route.a, route.b];
  return route.screen === "machines" ? ["machines"] : [];
}

/** For a page that a server sends: `/runs/ID?at=3`. */
export const pathAddresses: AddressFormat = {
  read() {
    const parameters = new URLSearchParams(location.search);
    const [screen, ...ids] = location.pathname.split("/").filter(Boolean).map(decodeSegment);
    const [a, b] = ids;
    const machine = textIn(parameters, "machine");
    if (screen === "runs" && a) return runRoute(ids.join("/"), parameters);
    if (screen === "compare" && b) {
      return {
        screen,
        a,
        b,
        machine,
        at: seqIn(parameters, "at"),
        atB: seqIn(parameters, "atB"),
        ...selectionIn(parameters),
      };
    }
    if (screen === "machines") {
      const mode = parameters.get("mode") === "coverage" ? "coverage" : undefined;
      return { screen, machine, mode, file: textIn(parameters, "file"), ...chartSelectionIn(parameters) };
    }
    return { screen: "home" };
  },
  hrefOf(route) {
    const path = segmentsOf(route).map(encodeURIComponent).join("/");
    const parameters = parametersOf(route);
    return parameters ? `/${path}?${parameters}` : `/${path}`;
  },
};

/** For a file that shows one run, and so can change only its fragment: `run.html#at=3`. */
export function fragmentAddresses(run: string): AddressFormat {
  return {
    read: () => runRoute(run, new URLSearchParams(location.hash.slice(1))),
    hrefOf: (route) => `#${parametersOf(route)}`,
  };
}
