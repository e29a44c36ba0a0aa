import { EVERY_SIGNAL } from "../../fold/sources.ts";
import type { Runtime } from "../../replay/runtime.ts";
import { durableProgram, machinesOfRun } from "../durable/runtime.ts";
import { EventDecoder } from "./decoder.ts";

/** A machine that XState itself ran, or that a person simulates. Each row is one event, whatever sources it declares. */
export const actors: Runtime = {
  programOf(record, file) {
    if (!record.run.holdsEvents) return undefined;
    return {
      ...durableProgram(record, file),
      decoder: new EventDecoder(record),
      isLinted: false,
      machines: (input) =>
        machinesOfRun(record, file).map(({ id, machine }) => {
          return { id, machine, input, sources: EVERY_SIGNAL, rules: "live" };
        }),
    };
  },
};
