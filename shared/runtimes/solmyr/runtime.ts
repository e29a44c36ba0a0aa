import { exportsOf, readersOf } from "../../replay/find-definitions.ts";
import type { Runtime } from "../../replay/runtime.ts";

/** A Solmyr workflow becomes a durable machine, whose definition brings its own findings and next rows. */
export const solmyr: Runtime = {
  declaredMachines: (file) =>
    exportsOf(file).flatMap(([name, value]) => readersOf(file)?.readDefinition(value, name) ?? []),
};
