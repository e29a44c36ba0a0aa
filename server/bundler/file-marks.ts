import { statSync } from "node:fs";

/** For each path, something that changes when the file does. */
export type Marks = Record<string, string>;

function markOf(path: string): string {
  try {
    const { mtimeMs, ctimeMs, size } = statSync(path);
    return `${mtimeMs} ${ctimeMs} ${size}`;
  } catch {
    return "absent";
  }
}

export function marksOf(paths: Iterable<string>): Marks {
  return Object.fromEntries(Array.from(paths, (path) => [path, markOf(path)]));
}

export function unchanged(marks: Marks): boolean {
  return Object.entries(marks).every(([path, mark]) => markOf(path) === mark);
}

/** Whether any of the files was written at or after that time, so that what was read from it may be out of date. */
export function writtenSince(marks: Marks, time: number): boolean {
  return Object.values(marks).some((mark) => {
    const changed = Number(mark.split(" ")[1]);
    return changed >= time && changed <= Date.now();
  });
}
