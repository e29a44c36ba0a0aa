import { progress } from "./terminal.ts";

const BATCH = 200;

/** Works through many runs a batch at a time, with progress for a person who is watching. */
export async function inBatches<Result>(
  ids: string[],
  noun: string,
  work: (ids: string[]) => Promise<Result[]>,
): Promise<Result[]> {
  const results: Result[] = [];
  for (let from = 0; from < ids.length; from += BATCH) {
    if (from > 0) progress(`${from} of ${ids.length} ${noun}`);
    results.push(...(await work(ids.slice(from, from + BATCH))));
  }
  if (ids.length > BATCH) progress("");
  return results;
}
