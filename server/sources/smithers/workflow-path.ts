import { existsSync } from "node:fs";
import { join } from "node:path";

function segmentsOf(path: string): string[] {
  return path.split(/[\\/]/).filter((segment) => segment !== "" && segment !== "." && segment !== "..");
}

/**
 * Which of the project's files a recorded path means, wherever and on whatever system it was recorded. It is always
 * a tail of that path, and so never leaves `root`. Where none exists, it is the likeliest, for the error to name.
 */
export function projectPath(recorded: string, recordedRoot: string | null, root: string): string {
  const segments = segmentsOf(recorded);
  const below = (folder: string | null): number[] => {
    const prefix = segmentsOf(folder ?? "");
    const inside = prefix.length > 0 && prefix.every((segment, index) => segment === segments[index]);
    return inside && prefix.length < segments.length ? [prefix.length] : [];
  };
  const anchor = segments.lastIndexOf(".smithers");
  const shortest = anchor >= 0 ? anchor : segments.length - 1;
  const likely = [...below(root), ...below(recordedRoot)];
  const tail = (start: number): string => segments.slice(start).join("/");
  const starts = [...likely, ...Array(shortest + 1).keys()];
  return tail(starts.find((start) => existsSync(join(root, tail(start)))) ?? likely[0] ?? shortest);
}
