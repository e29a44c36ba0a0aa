import type { AnyStateMachine } from "xstate";
import type { Locator } from "../machine/locate/locator.ts";
import { misnamedState } from "../machine/xstate/misnamed-state.ts";
import { FoldbackError, messageOf } from "../values/error.ts";

/** XState's complaint about a target or an `initial`, on the line of that name. Undefined for any other error. */
export function misnamedStateError(
  machine: AnyStateMachine,
  cause: unknown,
  locator: Locator,
): FoldbackError | undefined {
  const message = messageOf(cause).replaceAll("\n", " ");
  const place = misnamedState(machine, message);
  if (!place) return undefined;
  const { file, line } = locator.place(machine, place);
  return new FoldbackError("WORKFLOW_IMPORT_FAILED", `${file}:${line}: ${message}`, { file, line });
}
