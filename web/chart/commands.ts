export type ChartCommand = "fit" | "zoomIn" | "zoomOut" | "search";

const listeners = new Set<(command: ChartCommand) => void>();

/** Acts on every mounted chart. Linked charts share a view, so they obey once between them. */
export function chartCommand(command: ChartCommand): void {
  for (const listener of listeners) listener(command);
}

export function onChartCommand(listener: (command: ChartCommand) => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}
