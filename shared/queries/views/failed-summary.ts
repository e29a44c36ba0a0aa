// Apart from summary.ts, so that the page can import it without the analysis.
import type { Summary } from "./summary.ts";

/** For a run that can't be read. Its stamp is that of no run. */
export function failedSummary(run: string): Summary {
  return {
    run,
    stamp: "",
    machines: [],
    attention: "workflow-failed",
    waitsForPerson: false,
    caption: "workflow failed",
  };
}
