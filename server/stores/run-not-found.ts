import { FoldbackError } from "../../shared/error.ts";

export function runNotFound(id: string): FoldbackError {
  return new FoldbackError(
    "RUN_NOT_FOUND",
    `There is no run ${JSON.stringify(id)}; it may have been deleted. \`foldback runs\` lists those that exist.`,
  );
}
