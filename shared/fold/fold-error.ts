import type { Callback } from "../machine/callback.ts";
import { FoldbackError } from "../values/error.ts";

export interface FoldFailure {
  code: FoldbackError["code"];
  /** The start of the message, which says where the fold was. */
  setting?: string;
  reason: string;
  details: { machineId: string; seq: number; [more: string]: unknown };
  callback?: Callback | null;
  cause?: unknown;
}

/** A fold that can't go on at one row. `seq` is -1 where the machine failed to start. */
export class FoldError extends FoldbackError {
  readonly seq: number;
  readonly #failure: FoldFailure;

  constructor(failure: FoldFailure) {
    const { code, setting, reason, details, cause } = failure;
    const message = setting === undefined ? reason : `${setting}: ${reason}`;
    super(code, message, details, cause === undefined ? undefined : { cause });
    this.seq = details.seq;
    this.#failure = failure;
  }

  get callback(): Callback | null {
    return this.#failure.callback ?? null;
  }

  /** The message without its setting. */
  get reason(): string {
    return this.#failure.reason;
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
