import type { AnyStateMachine } from "xstate";
import * as z from "zod/mini";
import { lintInRun, type MachineReport, reportMachines } from "../../analysis/machine-report.ts";
import { chartOf } from "../../machine/chart-of.ts";
import { statePlace, transitionPlace } from "../../machine/config-path.ts";
import type { CodeLocation } from "../../machine/locate/code-location.ts";
import { childMachine } from "../../machine/xstate/implementations.ts";
import type { LoadedFile } from "../../replay/loaded-file.ts";
import type { Replay } from "../../replay/replay.ts";
import type { Surroundings } from "../../sandbox/bundle-host.ts";
import { FoldbackError } from "../../values/error.ts";
import { chooseMachine } from "../choose-machine.ts";
import type { QueryContext } from "../context.ts";
import { MACHINE, query } from "../query.ts";

export interface FileReport {
  file: string;
  machines: MachineReport[];
  surroundings: Surroundings;
  usesSmithers: boolean;
}

const FILE = { file: z.string() };
/** Asks for the rules for durable machines, also where a machine isn't meant to be folded. */
export const DURABLE = { durable: z.optional(z.boolean()) };

/** Starts to import a file that will be needed soon. */
export const prepare = query(FILE, async ({ files }, input) => {
  await files.load(input.file).catch(() => {});
});

/** For when the user's files have changed. */
export const forget = query({}, async ({ files, runs, edits }) => {
  edits.clear();
  files.clear();
  runs.clear();
});

/** Every machine of a file, linted with the help of the given runs. */
export const file = query(
  { ...FILE, ...DURABLE, runs: z.array(z.string()) },
  async (context, input): Promise<FileReport> => {
    const loaded = await context.files.load(input.file);
    const replays: Replay[] = [];
    for await (const { replay } of context.runs.each(input.runs)) {
      if (replay) replays.push(replay);
    }
    const machines = await reportMachines(loaded, replays, input.durable === true);
    return { file: input.file, machines, surroundings: loaded.host.surroundings(), usesSmithers: loaded.usesSmithers };
  },
);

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

/** `within` leads down to a child machine, by each one's `src`. */
const MACHINE_OR_CHILD = { of: MACHINE_OF_RUN_OR_FILE, within: z.optional(z.array(z.string())) };

async function findMachine(
  context: QueryContext,
  of: z.output<typeof MACHINE_OF_RUN_OR_FILE>,
  within: string[] = [],
): Promise<{ loaded: LoadedFile | undefined; machine: AnyStateMachine | undefined }> {
  const descend = (top: AnyStateMachine | undefined): AnyStateMachine | undefined =>
    within.reduce((parent, src) => parent && childMachine(parent, src), top);
  if ("run" in of) {
    const { replay, timeline } = await context.findSoFar(of);
    return { loaded: replay.file, machine: descend(timeline?.machine) };
  }
  const loaded = await context.files.load(of.file);
  const folds = loaded.machines().map(({ fold }) => fold);
  return { loaded, machine: descend(chooseMachine(folds, of.machine)?.machine) };
}

/** Where the state or the transition with that id is defined. */
export const locate = query({ ...MACHINE_OR_CHILD, id: z.string() }, async (context, { of, within, id }) => {
  const { loaded, machine } = await findMachine(context, of, within);
  return loaded && machine ? locateIn(loaded, machine, id) : null;
});

export const childChart = query(MACHINE_OR_CHILD, async (context, { of, within }) => {
  const { machine } = await findMachine(context, of, within);
  if (!machine) throw new FoldbackError("MACHINE_NOT_FOUND", "Today's code no longer has this child machine.");
  return chartOf(machine);
});
