export type ChartCommand = "fit" | "zoomIn" | "zoomOut" | "search";

type Listener = (command: ChartCommand) => void;

/** Each mounted chart, with the view that it may share with another. */
const listeners = new Map<Listener, object>();

/** Acts once on each view that is mounted. Search opens on the first chart. */
export function chartCommand(command: ChartCommand): void {
  const done = new Set<object>();
  for (const [listener, view] of listeners) {
    if (!done.has(view)) listener(command);
    if (command === "search") return;
    done.add(view);
  }
}

export function onChartCommand(view: object, listener: Listener): () => void {
  listeners.set(listener, view);
  return () => listeners.delete(listener);
}
