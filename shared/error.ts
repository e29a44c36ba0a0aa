/** A failure that we can name. Its message gives the cause and, where there is one, the next step. */
export class FoldbackError extends Error {
  override name = "FoldbackError";

  constructor(
    readonly code: string,
    message: string,
    readonly details: Record<string, unknown> = {},
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

/** An error as plain data, fit to cross a thread or a socket. */
export interface Problem {
  code: string;
  message: string;
}

export function messageOf(thrown: unknown): string {
  const message = (thrown as Error | null | undefined)?.message;
  return typeof message === "string" ? message : String(thrown);
}

export function problemOf(thrown: unknown, otherwise = "UNEXPECTED"): Problem {
  const code = (thrown as FoldbackError | null | undefined)?.code;
  return { code: typeof code === "string" ? code : otherwise, message: messageOf(thrown) };
}
