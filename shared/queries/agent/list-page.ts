import type { CheckResult } from "../../analysis/check/check-result.ts";

/** Which items of a long list to give. */
export interface ListRange {
  offset: number;
  limit: number;
}

export interface ListPage<Run> {
  total: number;
  nextOffset: number | undefined;
  runs: Run[];
}

export function nextOffsetOf(total: number, { offset, limit }: ListRange): number | undefined {
  return offset + limit < total ? offset + limit : undefined;
}

function pageOf<Run>(all: Run[], range: ListRange): ListPage<Run> {
  const runs = all.slice(range.offset, range.offset + range.limit);
  return { total: all.length, nextOffset: nextOffsetOf(all.length, range), runs };
}

/** The lower, the sooner it is listed. */
function urgency({ verdict, prompts, resumable }: CheckResult): number {
  if (verdict === "differs") return 0;
  if (prompts.length > 0 || resumable === false) return 1;
  return verdict === "unchecked" ? 2 : 3;
}

/** The counts are of all the results, and not of the page. */
export function pageOfChecks(
  results: CheckResult[],
  range: ListRange,
): ListPage<CheckResult> & { counts: Record<string, number> } {
  const count = (test: (result: CheckResult) => boolean): number => results.filter(test).length;
  const counts = {
    differs: count(({ verdict }) => verdict === "differs"),
    matches: count(({ verdict }) => verdict === "matches"),
    unchecked: count(({ verdict }) => verdict === "unchecked"),
    otherPrompts: count(({ prompts }) => prompts.length > 0),
    notResumable: count(({ resumable }) => resumable === false),
  };
  const sorted = results.toSorted((a, b) => urgency(a) - urgency(b));
  return { counts, ...pageOf(sorted, range) };
}
