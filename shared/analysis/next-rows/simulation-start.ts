import { allYes, type GuardAnswers } from "../../machine/guard-answers.ts";
import type { Definition } from "../../replay/definition.ts";
import type { LoadedFile } from "../../replay/loaded-file.ts";
import { isPlain } from "../../values/entries.ts";
import { toJson } from "../../values/json.ts";
import { needsOfStart } from "./step-needs.ts";

/** What a person is asked before a simulation starts. */
export interface SimulationStart {
  holdsEvents: boolean;
  /** A sample to edit, or null where the machine reads none. */
  input: unknown;
  /** For the guards without code that the start may meet. */
  answers: GuardAnswers;
}

export function startOfSimulation(file: LoadedFile, { fold }: Definition): SimulationStart {
  const { machine, input } = fold;
  const format = file.definitions.find((definition) => definition.fold.machine === machine);
  // A format that knows its next rows has sources to map them, and starts without an input.
  if (format?.nextRows) return { holdsEvents: false, input: null, answers: allYes(format.firstGuards ?? []) };

  const { blank, guards } = needsOfStart(machine, file.monitor);
  const start = { holdsEvents: true, input: null, answers: allYes(guards) };
  const { context } = machine.config;
  // An input that is only stored leaves no mark on the blank.
  const namesInput = typeof context === "function" && /\binput\b/.test(String(context));
  if (!blank.isUsed && !namesInput) return start;
  const declared = toJson(input ?? {});
  const sample = blank.sample({});
  return {
    ...start,
    input: isPlain(sample) && isPlain(declared) ? { ...sample, ...declared } : input ? declared : sample,
  };
}
