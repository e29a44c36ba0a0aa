import { withoutSmithers } from "../lint/advice.ts";
import type { LintFinding, LocatedFinding } from "../lint/finding.ts";
import { lint, lintOrdinary } from "../lint/lint.ts";
import { isHandledByParent } from "../lint/rules/unhandled-error.ts";
import type { Chart } from "../machine/chart.ts";
import { chartOf } from "../machine/chart-of.ts";
import type { CodeLocation } from "../machine/locate/code-location.ts";
import type { Locator } from "../machine/locate/locator.ts";
import type { Definition } from "../replay/definition.ts";
import type { FoldedTimeline } from "../replay/folded-timeline.ts";
import type { LoadedFile } from "../replay/loaded-file.ts";
import type { MachineTimeline } from "../replay/machine-timeline.ts";
import type { Replay } from "../replay/replay.ts";
import type { Making } from "../sandbox/lifted-machines.ts";

export interface MachineReport {
  id: string;
  chart: Chart;
  findings: LocatedFinding[];
  /** Whether it is meant to be folded, so that the rules for durable machines apply without being asked for. */
  isDurable: boolean;
  /** Where the file's import doesn't build it. */
  making: Making | null;
}

function definitionOf({ declaration }: FoldedTimeline): Definition {
  const { id, machine, input, sources } = declaration;
  return { fold: { id, machine, input, events: sources }, findings: [] };
}

/** The file's own definition of the machine, which knows the format that it was written in. */
function asWritten(file: LoadedFile, definition: Definition): Definition {
  return file.definitions.find(({ fold }) => fold.machine === definition.fold.machine) ?? definition;
}

function isMeantToBeFolded(file: LoadedFile, { fold }: Definition): boolean {
  if (file.usesSmithers || fold.events !== undefined) return true;
  return file.host.folds.some(({ machine }) => machine.config === fold.machine.config);
}

function locate({ fold }: Definition, { place }: LintFinding, locator: Locator): CodeLocation {
  if (place[0] === "events") return locator.source(fold.id, Number(place[1]), fold.events?.length);
  if (place.at(-1) === "smithersTaskId") return locator.placeWithin(fold.machine, place.slice(0, -2), place);
  return locator.place(fold.machine, place);
}

function lintCode(file: LoadedFile, { fold: { id, machine } }: Definition, asDurable: boolean): LintFinding[] {
  const findings = asDurable ? lint(id, machine) : lintOrdinary(id, machine);
  const others = file.definitions.map(({ fold }) => fold.machine);
  // Most warnings say that something is missing, which can't be told from a part of a machine.
  const isPartial = file.host.lifted.makingOf(machine)?.isPartial;
  const sure = isPartial ? findings.filter(({ severity }) => severity === "error") : findings;
  const mistakes = sure.filter((finding) => !isHandledByParent(finding, machine, others));
  return file.usesSmithers ? mistakes : mistakes.map(withoutSmithers);
}

/** The mistakes in a machine's format, the lint's findings, and `shown`, which renders gave. Errors come first. */
function locatedFindings(
  file: LoadedFile,
  definition: Definition,
  shown: LintFinding[],
  locator: Locator,
  asDurable: boolean,
): LocatedFinding[] {
  // What a render has shown says more than the same thing read off the code.
  const isShown = ({ code, state }: LintFinding): boolean =>
    shown.some((other) => other.code === code && other.state === state);
  const readOffCode = lintCode(file, definition, asDurable).filter((finding) => !isShown(finding));
  const all = [...asWritten(file, definition).findings, ...readOffCode, ...shown].map((finding) => {
    return { ...finding, machine: definition.fold.id, ...locate(definition, finding, locator) };
  });
  return ["error", "warning"].flatMap((severity) => all.filter((finding) => finding.severity === severity));
}

/** Every machine of a file, with those that only the given runs mount. */
async function machinesSeen(file: LoadedFile, replays: Replay[]): Promise<Definition[]> {
  const machines = await file.drawableMachines();
  for (const timeline of replays.flatMap(({ folded }) => [...folded.values()])) {
    if (machines.some(({ fold }) => fold.id === timeline.id)) continue;
    const { config } = timeline.declaration.machine;
    const withoutSources = machines.findIndex(({ fold }) => !fold.events && fold.machine.config === config);
    if (withoutSources < 0) machines.push(definitionOf(timeline));
    else machines[withoutSources] = definitionOf(timeline);
  }
  return machines;
}

/**
 * Each machine of a file, with all that the lint finds in it, in its renders and in the given runs. With `allDurable`,
 * the rules for durable machines apply to every one.
 */
export async function reportMachines(file: LoadedFile, runs: Replay[], allDurable: boolean): Promise<MachineReport[]> {
  const locator = await file.locator();
  const replays = runs.filter(({ program }) => program.isLinted);
  return (await machinesSeen(file, replays)).map((definition) => {
    const isDurable = isMeantToBeFolded(file, definition);
    const shown = file.workflow?.lint(definition, replays) ?? [];
    return {
      id: definition.fold.id,
      chart: chartOf(definition.fold.machine),
      findings: locatedFindings(file, definition, shown, locator, isDurable || allDurable),
      isDurable,
      making: file.host.lifted.makingOf(definition.fold.machine) ?? null,
    };
  });
}

/** The lint's findings for one machine of a run. */
export function lintInRun(replay: Replay, timeline: MachineTimeline, locator: Locator): LocatedFinding[] {
  const { file, program } = replay;
  const folded = replay.folded.get(timeline.id);
  if (!file || !folded || !program.isLinted) return [];
  const definition = definitionOf(folded);
  return locatedFindings(file, definition, program.workflow?.lint(definition, [replay]) ?? [], locator, true);
}
