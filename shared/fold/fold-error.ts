import { FoldbackError } from "../error.ts";

/** One of the user's functions in a fold. */
export interface Callback {
  role: "guard" | "assigner" | "output" | "action" | "context initializer" | "mapper";
  /** Its name in `setup()`, where it has one. */
  name: string | null;
  /** The functions behind it. An `assign` has one for each key. */
  functions: unknown[];
  /** The state that it belongs to. A mapper has none. */
  state: string | null;
}

export function describeCallback({ role, name }: Pick<Callback, "role" | "name">): string {
  return name === null ? `the ${role}` : `the ${role} "${name}"`;
}

/** A fold that can't go on at one row. `seq` is -1 where the machine failed to start. */
export class FoldError extends FoldbackError {
  readonly seq: number;
  #callback: Callback | null;

  constructor(
    code: string,
    message: string,
    details: { machineId: string; seq: number; [more: string]: unknown },
    callback: Callback | null,
    cause?: unknown,
  ) {
    super(code, message, details, cause === undefined ? undefined : { cause });
    this.seq = details.seq;
    this.#callback = callback;
  }

  get callback(): Callback | null {
    return this.#callback;
  }
}

/** A rule of the fold that a callback broke without stopping it. */
export interface Breach {
  code: "FOLD_MUTATES_INPUT" | "FOLD_NOT_DETERMINISTIC";
  seq: number;
  /** What it changed or read. */
  what: string;
  callback: Callback | null;
}
