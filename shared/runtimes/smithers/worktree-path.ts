import { resolve } from "pathe";
import { FoldbackError } from "../../values/error.ts";

/** The absolute path of a `<Worktree path>`, for a run that was started in `rootDir`. */
export function resolveWorktreePath(rootDir: string, path: unknown): string {
  const text = String(path ?? "").trim();
  if (text === "") throw new FoldbackError("WORKTREE_EMPTY_PATH", "A worktree needs a path that is not empty.");
  return resolve(rootDir, text);
}
