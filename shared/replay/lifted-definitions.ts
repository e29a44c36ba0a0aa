import type { AnyStateMachine } from "xstate";
import { stateNodes } from "../machine/xstate/implementations.ts";
import type { LiftedMachine } from "../sandbox/lifted-machines.ts";
import { misnamedStateError } from "../sandbox/misnamed-state-error.ts";
import { FoldbackError, messageOf } from "../values/error.ts";
import type { Definition } from "./definition.ts";
import { baseNameOf, withFreeId, withoutSources } from "./find-definitions.ts";
import type { LoadedFile } from "./loaded-file.ts";

function liftedFrom({ host }: LoadedFile): LiftedMachine[] {
  return host.lifted.all().filter(({ isInEntry }) => isInEntry);
}

/** Whether `built` is what the same call gives when it has its arguments. */
function isInstance(built: AnyStateMachine, lifted: AnyStateMachine, { unknowns, isPartial }: LiftedMachine): boolean {
  const mayLackId = lifted.config.id === undefined && unknowns.length > 0;
  if (built.id !== lifted.id && !mayLackId) return false;
  const [real, known] = [built, lifted].map(({ root }) => stateNodes(root).map(({ path }) => path.join(".")));
  return (isPartial || real.length === known.length) && known.every((path) => real.includes(path));
}

/** The machines that the file itself makes in a function, a class or a component, unless its import has made them. */
export function liftedDefinitions(file: LoadedFile, known: Definition[]): Definition[] {
  const ids = new Set(known.map(({ fold }) => fold.id));
  return liftedFrom(file).flatMap((lifted) => {
    const { machine, maker } = lifted;
    if (!machine || file.host.built.some((built) => isInstance(built, machine, lifted))) return [];
    return withFreeId(withoutSources(machine, maker ?? baseNameOf(file)), ids);
  });
}

/** Fails for such a machine that names a state it doesn't have, or that can't be made and is the file's only one. */
export async function throwIfUnmade(file: LoadedFile, found: Definition[]): Promise<void> {
  const unmade = liftedFrom(file).filter(({ failure }) => failure !== undefined);
  for (const { failure } of unmade) {
    const rejected = file.host.rejected.get(failure);
    const misnamed = rejected && misnamedStateError(rejected, failure, await file.locator());
    if (misnamed) throw misnamed;
  }
  if (found.length > 0 || unmade.length === 0) return;
  const [{ maker, failure }] = unmade;
  const message = `${file.path}: the machine that ${maker ?? "it"} makes can't be drawn: ${messageOf(failure)}`;
  throw new FoldbackError("NO_MACHINE", message);
}
