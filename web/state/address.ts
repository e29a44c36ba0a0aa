// How a route is written in the browser's address, and read back.

export type RunViewName = "chart" | "tasks" | "sequence";

/** What is shown of a run's tasks. Without `attempt`, the task's last is. */
interface TaskSelection {
  view?: RunViewName;
  task?: string;
  attempt?: number;
}

/** Without `at`, the last row is shown. `atB` is set where two runs are scrubbed apart. */
export type Route =
  | { screen: "home" }
  | ({ screen: "run"; run: string; at?: number; frame?: number; machine?: string } & TaskSelection)
  | ({ screen: "compare"; a: string; b: string; at?: number; atB?: number; machine?: string } & TaskSelection)
  | { screen: "machines"; file?: string; machine?: string };

export interface AddressFormat {
  /** The route that the browser's address stands for. */
  read(): Route;
  hrefOf(route: Route): string;
}

/** The fields of a route that are written as parameters, in this order. */
const PARAMETERS = ["file", "at", "atB", "frame", "machine", "view", "task", "attempt"];

function parametersOf(route: Route): string {
  const fields: Record<string, string | number | undefined> = { ...route };
  const parameters = new URLSearchParams();
  for (const name of PARAMETERS) {
    if (fields[name] !== undefined) parameters.set(name, String(fields[name]));
  }
  return parameters.toString().replaceAll("%2F", "/");
}

function textIn(parameters: URLSearchParams, name: string): string | undefined {
  return parameters.get(name) ?? undefined;
}

function seqIn(parameters: URLSearchParams, name: string): number | undefined {
  const text = parameters.get(name) ?? "";
  return /^-?\d+$/.test(text) ? Number(text) : undefined;
}

function selectionIn(parameters: URLSearchParams): TaskSelection {
  const view = parameters.get("view");
  return {
    view: view === "chart" || view === "tasks" || view === "sequence" ? view : undefined,
    task: textIn(parameters, "task"),
    attempt: seqIn(parameters, "attempt"),
  };
}

function runRoute(run: string, parameters: URLSearchParams): Route {
  return {
    screen: "run",
    run,
    at: seqIn(parameters, "at"),
    frame: seqIn(parameters, "frame"),
    machine: textIn(parameters, "machine"),
    ...selectionIn(parameters),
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
    const [screen, a, b] = location.pathname.split("/").slice(1).map(decodeURIComponent);
    const machine = textIn(parameters, "machine");
    if (screen === "runs" && a) return runRoute(a, parameters);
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
    if (screen === "machines") return { screen, machine, file: textIn(parameters, "file") };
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
