import { useEffect, useRef, useState } from "react";
import { type Problem, problemOf } from "../../shared/values/error.ts";
import { latest } from "./latest.ts";

export interface QueryResult<Value> {
  value: Value | undefined;
  problem: Problem | undefined;
}

/**
 * Asks again whenever `subject` or `detail` changes, one question at a time. A new detail keeps the last value on
 * screen until the next arrives; a new subject never shows another's. A null subject asks nothing.
 */
export function useAnswer<Value>(
  subject: string | null,
  detail: unknown,
  ask: () => Promise<Value>,
  rest = 0,
): QueryResult<Value> {
  const [answer, setAnswer] = useState<QueryResult<Value> & { subject: string }>();
  const question = useRef({ subject, ask });
  question.current = { subject, ask };
  const [run] = useState(() =>
    latest(async () => {
      const asked = question.current;
      if (asked.subject === null) return;
      const about = { subject: asked.subject };
      await asked.ask().then(
        (value) => setAnswer({ ...about, value, problem: undefined }),
        (error) =>
          setAnswer((last) => ({
            ...about,
            value: last?.subject === about.subject ? last.value : undefined,
            problem: problemOf(error),
          })),
      );
    }, rest),
  );
  // biome-ignore lint/correctness/useExhaustiveDependencies: these two say when the question has changed.
  useEffect(() => void run(), [subject, detail]);
  return answer?.subject === subject ? answer : { value: undefined, problem: undefined };
}
