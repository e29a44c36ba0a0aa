import { statSync } from "node:fs";

/** For each path, a string that changes when the file does. */
export type FileStamps = Record<string, string>;

function stampOf(path: string): string {
  try {
    const { ctimeMs, mtimeMs, size } = statSync(path);
    return `${ctimeMs} ${mtimeMs} ${size}`;
  } catch {
    return "absent";
  }
}

export function stampsOf(paths: Iterable<string>): FileStamps {
  return Object.fromEntries(Array.from(paths, (path) => [path, stampOf(path)]));
}

export function unchanged(stamps: FileStamps): boolean {
  return Object.entries(stamps).every(([path, stamp]) => stampOf(path) === stamp);
}

/** Whether any of the files was written at or after that time, so that what was read from it may be out of date. */
export function writtenSince(stamps: FileStamps, time: number): boolean {
  return Object.values(stamps).some((stamp) => {
    const changedAt = Number.parseFloat(stamp);
    return changedAt >= time && changedAt <= Date.now();
  });
}
