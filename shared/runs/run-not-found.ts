import { FoldbackError } from "../values/error.ts";
import { command, say } from "../values/sentence.ts";

export function runNotFound(id: string): FoldbackError {
  return new FoldbackError(
    "RUN_NOT_FOUND",
    say`There is no run ${JSON.stringify(id)}; it may have been deleted. ${command("foldback runs")} lists those that exist.`,
  );
}
