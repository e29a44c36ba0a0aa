import type { ErrorCode, ForeignCode } from "./error-code.ts";
import { type Sentence, textOf } from "./sentence.ts";

/** A failure that we can name. Its message gives the cause and, where there is one, the next step. */
export class FoldbackError extends Error {
  override name = "FoldbackError";
  readonly #text: Sentence | undefined;

  constructor(
    readonly code: ErrorCode | ForeignCode,
    message: string | Sentence,
    readonly details: Record<string, unknown> = {},
    options?: ErrorOptions,
  ) {
    super(typeof message === "string" ? message : textOf(message), options);
    this.#text = typeof message === "string" ? undefined : message;
  }

  /** @internal The message in pieces, where some of them are more than words. */
  get text(): Sentence | undefined {
    return this.#text;
  }
}

/** An error as plain data, fit to cross a thread or a socket. */
export interface Problem {
  code: ErrorCode | ForeignCode;
  message: string;
  /** The message in pieces, where it names a command. */
  text?: Sentence;
}

export function messageOf(thrown: unknown): string {
  const message = (thrown as Error | null | undefined)?.message;
  return typeof message === "string" ? message : String(thrown);
}

/** The code of any error, such as Node's or a database's. Empty where it has none. */
export function codeOf(thrown: unknown): string {
  const code = (thrown as { code?: unknown } | null | undefined)?.code;
  return typeof code === "string" ? code : "";
}

/** Whether an error or a problem has one of these codes. */
export function hasCode(thrown: unknown, ...codes: ErrorCode[]): boolean {
  return codes.includes(codeOf(thrown) as ErrorCode);
}

export function problemOf(thrown: unknown, otherwise: ErrorCode = "UNEXPECTED"): Problem {
  const code = (codeOf(thrown) as ForeignCode) || otherwise;
  const text = thrown instanceof FoldbackError ? thrown.text : undefined;
  return { code, message: messageOf(thrown), ...(text && { text }) };
}

export function errorOf({ code, message, text }: Problem): FoldbackError {
  return new FoldbackError(code, text ?? message);
}
