import type { AnyStateMachine } from "xstate";
import * as z from "zod/mini";
import { lintInRun, type MachineReport, reportMachines } from "../../analysis/machine-report.ts";
import { chartOf } from "../../machine/chart-of.ts";
import { statePlace, transitionPlace } from "../../machine/config-path.ts";
import type { CodeLocation } from "../../machine/locate/code-location.ts";
import type { LoadedFile } from "../../replay/loaded-file.ts";
import type { Replay } from "../../replay/replay.ts";
import type { Surroundings } from "../../sandbox/bundle-host.ts";
import { chooseMachine } from "../choose-machine.ts";
import { MACHINE, query } from "../query.ts";

export interface FileReport {
  file: string;
  machines: MachineReport[];
  surroundings: Surroundings;
}

const FILE = { file: z.string() };

/** Starts to import a file that will be needed soon. */
export const prepare = query(FILE, async ({ files }, input) => {
  await files.load(input.file).catch(() => {});
});

/** For when the user's files have changed. */
export const forget = query({}, async ({ files, runs }) => {
  files.clear();
  runs.clear();
});

/** Every machine of a file, linted with the help of the given runs. */
export const file = query({ ...FILE, runs: z.array(z.string()) }, async (context, input): Promise<FileReport> => {
  const loaded = await context.files.load(input.file);
  const replays: Replay[] = [];
  for await (const { replay } of context.runs.each(input.runs)) {
    if (replay) replays.push(replay);
  }
  const machines = reportMachines(loaded, replays, await loaded.locator());
  return { file: input.file, machines, surroundings: loaded.host.surroundings() };
});

/** The lint's findings for one machine of a run. */
export const lintFindings = query(MACHINE, async (context, address) => {
  const { replay, timeline } = await context.find(address);
  return timeline && replay.file ? lintInRun(replay, timeline, await replay.file.locator()) : [];
});

async function locateIn(loaded: LoadedFile, machine: AnyStateMachine, id: string): Promise<CodeLocation | null> {
  const chart = chartOf(machine);
  const state = chart.states.find((each) => each.id === id);
  const transition = chart.transitions.find((each) => each.id === id);
  const place = state ? statePlace(state) : transition && transitionPlace(chart, transition);
  return place ? (await loaded.locator()).place(machine, place) : null;
}

const MACHINE_OF_RUN_OR_FILE = z.union([z.object(MACHINE), z.object({ ...FILE, machine: z.string() })]);

/** Where the state or the transition with that id is defined. */
export const locate = query({ of: MACHINE_OF_RUN_OR_FILE, id: z.string() }, async (context, { of, id }) => {
  if ("run" in of) {
    const { replay, timeline } = await context.findSoFar(of);
    return replay.file && timeline?.machine ? locateIn(replay.file, timeline.machine, id) : null;
  }
  const loaded = await context.files.load(of.file);
  const folds = loaded.machines().map(({ fold }) => fold);
  const fold = chooseMachine(folds, of.machine);
  return fold ? locateIn(loaded, fold.machine, id) : null;
});
