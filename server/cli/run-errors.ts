import { isLoadFailure, type RunError } from "../../shared/replay/run-error.ts";
import { errorOf } from "../../shared/values/error.ts";
import { line, paint } from "./terminal.ts";

/** Without its workflow there is no state to give, so the command fails, after it has printed what it can. */
export function refuseUnloaded(error: RunError | null | undefined): void {
  if (error && isLoadFailure(error)) throw errorOf(error);
}

export function errorLine({ code, message }: RunError): string {
  return line(paint("red", code), " ", message);
}
