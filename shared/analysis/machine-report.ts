import type { LintFinding, LocatedFinding } from "../lint/finding.ts";
import { lint } from "../lint/lint.ts";
import type { Chart } from "../machine/chart.ts";
import { chartOf } from "../machine/chart-of.ts";
import type { Locator } from "../machine/locate/locator.ts";
import type { Definition } from "../replay/definition.ts";
import type { FoldedTimeline } from "../replay/folded-timeline.ts";
import type { LoadedFile } from "../replay/loaded-file.ts";
import type { MachineTimeline } from "../replay/machine-timeline.ts";
import type { Replay } from "../replay/replay.ts";

export interface MachineReport {
  id: string;
  chart: Chart;
  findings: LocatedFinding[];
}

function definitionOf({ declaration }: FoldedTimeline): Definition {
  const { id, machine, input, sources } = declaration;
  return { fold: { id, machine, input, events: sources }, findings: [] };
}

/** The file's own definition of the machine, which knows the format that it was written in. */
function asWritten(file: LoadedFile, definition: Definition): Definition {
  return file.definitions.find(({ fold }) => fold.machine === definition.fold.machine) ?? definition;
}

/** The mistakes in a machine's format, the lint's findings, and `shown`, which renders gave. Errors come first. */
function locatedFindings(
  file: LoadedFile,
  definition: Definition,
  shown: LintFinding[],
  locator: Locator,
): LocatedFinding[] {
  const { id, machine, events } = definition.fold;
  // What a render has shown says more than the same thing read off the code.
  const isShown = ({ code, state }: LintFinding): boolean =>
    shown.some((other) => other.code === code && other.state === state);
  const readOffCode = lint(id, machine).filter((finding) => !isShown(finding));
  const all = [...asWritten(file, definition).findings, ...readOffCode, ...shown].map((finding) => {
    const [key, index] = finding.place;
    const location =
      key === "events" ? locator.source(id, Number(index), events?.length) : locator.place(machine, finding.place);
    return { ...finding, machine: id, ...location };
  });
  return ["error", "warning"].flatMap((severity) => all.filter((finding) => finding.severity === severity));
}

/** Every machine of a file, with those that only the given runs mount. */
function machinesSeen(file: LoadedFile, replays: Replay[]): Definition[] {
  const machines = file.machines();
  for (const timeline of replays.flatMap(({ folded }) => [...folded.values()])) {
    if (machines.some(({ fold }) => fold.id === timeline.id)) continue;
    const { config } = timeline.declaration.machine;
    const withoutSources = machines.findIndex(({ fold }) => !fold.events && fold.machine.config === config);
    if (withoutSources < 0) machines.push(definitionOf(timeline));
    else machines[withoutSources] = definitionOf(timeline);
  }
  return machines;
}

/** Each machine of a file, with all that the lint finds in it, in its renders and in the given runs. */
export function reportMachines(file: LoadedFile, runs: Replay[], locator: Locator): MachineReport[] {
  const replays = runs.filter(({ program }) => program.isLinted);
  return machinesSeen(file, replays).map((definition) => ({
    id: definition.fold.id,
    chart: chartOf(definition.fold.machine),
    findings: locatedFindings(file, definition, file.workflow?.lint(definition, replays) ?? [], locator),
  }));
}

/** The lint's findings for one machine of a run. */
export function lintInRun(replay: Replay, timeline: MachineTimeline, locator: Locator): LocatedFinding[] {
  const { file, program } = replay;
  const folded = replay.folded.get(timeline.id);
  if (!file || !folded || !program.isLinted) return [];
  const definition = definitionOf(folded);
  return locatedFindings(file, definition, program.workflow?.lint(definition, [replay]) ?? [], locator);
}
