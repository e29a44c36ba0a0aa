import { FoldbackError } from "../../shared/values/error.ts";

/** For arguments and options that don't go together. */
export function refuse(message: string): never {
  throw new FoldbackError("BAD_REQUEST", message);
}
