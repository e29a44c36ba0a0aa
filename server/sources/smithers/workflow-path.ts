import { existsSync } from "node:fs";
import { join } from "node:path";

function segmentsOf(path: string): string[] {
  return path.split(/[\\/]/).filter((segment) => segment !== "" && segment !== "." && segment !== "..");
}

/** How many segments of `path` the folder takes up. Undefined where the path is not inside it. */
function depthOf(folder: string | null, path: string[]): number | undefined {
  const prefix = segmentsOf(folder ?? "");
  if (prefix.length === 0 || prefix.length >= path.length) return undefined;
  return prefix.every((segment, index) => segment === path[index]) ? prefix.length : undefined;
}

/**
 * Which of the project's files a recorded path means, wherever and on whatever system it was recorded. It is always
 * a tail of that path, and so never leaves `root`. Where none exists, it is the likeliest, for the error to name.
 */
export function projectPath(recorded: string, recordedRoot: string | null, root: string): string {
  const segments = segmentsOf(recorded);
  const tailFrom = (start: number): string => segments.slice(start).join("/");
  const likelyStarts = [root, recordedRoot].flatMap((folder) => depthOf(folder, segments) ?? []);
  // A tail keeps the `.smithers` folder, so that a namesake outside it is not taken for the workflow.
  const anchor = segments.lastIndexOf(".smithers");
  const lastStart = anchor >= 0 ? anchor : segments.length - 1;
  const starts = [...likelyStarts, ...Array(lastStart + 1).keys()];
  const existing = starts.find((start) => existsSync(join(root, tailFrom(start))));
  return tailFrom(existing ?? likelyStarts[0] ?? lastStart);
}
