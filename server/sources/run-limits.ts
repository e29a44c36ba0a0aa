import { FoldbackError } from "../../shared/values/error.ts";
import { LIMITS } from "../../shared/values/limits.ts";
import type { Weight } from "./watched-source.ts";

const count = (value: number): string => value.toLocaleString("en-US");
const megabytes = (bytes: number): string => `${count(Math.ceil(bytes / 2 ** 20))} MB`;

/** Refuses a run that is past a limit in any of the measures given. */
export function checkLimits(
  id: string,
  { rows = 0, bytes = 0, largest = 0 }: Partial<Weight & { rows: number }>,
): void {
  function refuse(found: string, limit: string, instead: string): never {
    throw new FoldbackError("LIMIT_EXCEEDED", `Run ${id}: ${found} is past Foldback's limit of ${limit}. ${instead}`);
  }
  const split = "Split the work over several runs.";
  if (rows > LIMITS.rowsPerRun) refuse(`a length of ${count(rows)} rows`, `${count(LIMITS.rowsPerRun)} a run`, split);
  if (largest > LIMITS.payloadBytes) {
    const instead = "Keep large content in a file, and its path in the row.";
    refuse(`a payload of ${megabytes(largest)}`, `${megabytes(LIMITS.payloadBytes)} a row`, instead);
  }
  if (bytes > LIMITS.bytesPerRun) {
    refuse(`${megabytes(bytes)} of payloads`, `${megabytes(LIMITS.bytesPerRun)} a run`, split);
  }
}
