import { type FoldDefinition, isFoldDefinition } from "../../fold/define-fold.ts";
import { EVERY_SIGNAL } from "../../fold/sources.ts";
import { exportsAndMembersOf } from "../../replay/find-definitions.ts";
import type { LoadedFile } from "../../replay/loaded-file.ts";
import type { Program, Runtime } from "../../replay/runtime.ts";
import { JsonDecoder } from "../../runs/row-decoder.ts";
import { isImagined, type RunRecord } from "../../runs/run.ts";
import { code, say } from "../../values/sentence.ts";
import { libraryExports } from "./stand-in.ts";

function soleMachine(file: LoadedFile): FoldDefinition[] {
  const offered = file.workflow ? file.machines() : file.defaults;
  return offered.length === 1 ? [offered[0].fold] : [];
}

/** The machines of the file that a run belongs to. It may name one by its fold's id, or by the machine's own. */
export function machinesOfRun({ run }: RunRecord, file: LoadedFile | undefined): FoldDefinition[] {
  if (!file) return [];
  if (run.machine === null) return (file.workflow ? file.machines() : file.defaults).map(({ fold }) => fold);
  const folds = file.machines().map(({ fold }) => fold);
  const named = folds.filter(({ id }) => id === run.machine);
  if (named.length > 0) return named;
  const byOwnId = folds.filter(({ machine }) => machine.id === run.machine);
  // Rows that a person made up are no record of one machine, so they go on under the machine's new id.
  return byOwnId.length === 0 && isImagined(run) ? soleMachine(file) : byOwnId;
}

export function durableProgram(record: RunRecord, file: LoadedFile | undefined): Program {
  return {
    engineName: "Foldback",
    decoder: new JsonDecoder(record),
    isLinted: true,
    machineHint:
      record.run.machine === null
        ? say`Export a machine or ${code("defineFold()")} from it`
        : say`Export one with that id from it`,
    machines: (runInput) =>
      machinesOfRun(record, file).map(({ id, machine, input, events }) => {
        return { id, machine, input: input ?? runInput, sources: events ?? EVERY_SIGNAL };
      }),
  };
}

/** Machines that a program folds with Foldback's library. */
export const durable: Runtime = {
  standIn: {
    name: "foldback",
    packages: /^foldback(\/|$)/,
    create: (tools) => ({ exports: libraryExports(tools) }),
  },

  declaredMachines(file) {
    const exported = exportsAndMembersOf(file).map(([, value]) => value);
    const folds = new Set([...exported.filter(isFoldDefinition), ...file.host.folds]);
    return [...folds].map((fold) => ({ fold, findings: [] }));
  },

  programOf: durableProgram,
};
