import { useMemo } from "react";
import type { RowLine } from "../../../shared/queries/views/row-line.ts";
import { useAnswer } from "../../state/use-answer.ts";
import { queries } from "../../state/worker/queries.ts";

const MOST_KEPT = 2000;

/** The lines of the given rows, by index, as they arrive. `version` says when those already fetched are out of date. */
export function useLines(
  run: string,
  machine: string | null,
  version: unknown,
  indexes: number[],
): Map<number, RowLine> | undefined {
  // biome-ignore lint/correctness/useExhaustiveDependencies: each version starts empty.
  const known = useMemo(() => new Map<number, RowLine>(), [run, machine, version]);
  const { value } = useAnswer(
    `${run} ${machine}`,
    useMemo(() => [known, indexes], [known, indexes]),
    async () => {
      if (known.size > MOST_KEPT) known.clear();
      const lacking = indexes.filter((index) => !known.has(index));
      const lines = lacking.length > 0 ? await queries.lines({ run, machine, indexes: lacking, payloads: true }) : [];
      for (const [at, line] of lines.entries()) known.set(lacking[at], line);
      return { known };
    },
  );
  return value?.known;
}
