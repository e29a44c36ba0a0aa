import { line, paint } from "./terminal.ts";

/** A line for each reason. `subject` is the machine or the run, where the output is about several. */
export function uncertainLines(reasons: string[] = [], subject?: string): string {
  const label = subject === undefined ? "uncertain" : `uncertain (${subject})`;
  return reasons.map((reason) => line(paint("yellow", label), `: ${reason}`)).join("");
}

/** The same for each machine of a run. `side` names the run. */
export function uncertainMachines(machines: Record<string, string[]> = {}, side = ""): string {
  const blocks = Object.entries(machines).map(([id, reasons]) => uncertainLines(reasons, `${side} ${id}`.trim()));
  return blocks.join("");
}
