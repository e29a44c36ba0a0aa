/** Past these, Foldback refuses with the code `LIMIT_EXCEEDED`. docs/limits.md repeats them for users. */
export const LIMITS = {
  rowsPerRun: 2_000_000,
  payloadBytes: 64 * 1024 * 1024,
  bytesPerRun: 1024 * 1024 * 1024,
  /** Just under the longest string that V8 can hold. */
  importBytes: 500 * 1024 * 1024,
  statesPerMachine: 5_000,
  rowsPerReport: 5_000,
  /** A longer answer is not refused, but comes in pages. */
  agentAnswerBytes: 20_000,
} as const;
