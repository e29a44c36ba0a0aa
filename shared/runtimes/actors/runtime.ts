import { EVERY_SIGNAL } from "../../fold/sources.ts";
import type { Runtime } from "../../replay/runtime.ts";
import { durableProgram, machinesOfRun } from "../durable/runtime.ts";
import { actorSystemOf } from "./actor-system-of.ts";
import { EventDecoder } from "./decoder.ts";

/** Machines that XState itself ran, or that a person simulates. Each row is one event, whatever sources they declare. */
export const actors: Runtime = {
  programOf(record, file) {
    if (!record.run.holdsEvents) return undefined;
    const program = { ...durableProgram(record, file), decoder: new EventDecoder(record), isLinted: false };
    if (record.run.hasStates) return { ...program, machines: () => [], system: actorSystemOf };
    return {
      ...program,
      machines: (input) =>
        machinesOfRun(record, file).map(({ id, machine }) => {
          return { id, machine, input, sources: EVERY_SIGNAL, rules: "live" };
        }),
    };
  },
};
